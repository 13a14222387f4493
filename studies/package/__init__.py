"""The ZIP file with which others can check a study: its format, its codebook and its R script."""
