"""Model families, loading, the decoder step and scoring."""
