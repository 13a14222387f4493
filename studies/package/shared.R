# Computes the study's headline figures from judgments.csv, compares them with headline.csv, and fits a mixed model.
# Unpack the whole package, and run: Rscript analysis.R. The mixed model needs lme4.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
if (length(script)) setwd(dirname(gsub("~+~", " ", script, fixed = TRUE))) # Rscript writes a space so

read_table <- function(file) {
  table <- read.csv(file, colClasses = "character", na.strings = NULL, check.names = FALSE, encoding = "UTF-8")
  names(table) <- gsub("[^A-Za-z0-9_]", "", names(table), useBytes = TRUE) # the first has a byte order mark
  # An apostrophe stands before any text that a spreadsheet would run as a formula.
  table[] <- lapply(table, function(cells) sub("^'(?='*(\\s*[=+@-]|[\t\r]))", "", cells, perl = TRUE))
  table
}

# A mean with its 95% interval, clustered two ways as by Cameron, Gelbach and Miller (2011).
clustered_mean <- function(values, participant, item, bounds) {
  known <- !is.na(values)
  values <- values[known]
  participant <- participant[known]
  item <- item[known]
  n <- length(values)
  centre <- mean(values)
  freedom <- min(length(unique(participant)), length(unique(item))) - 1
  if (freedom < 1) {
    return(data.frame(value = centre, low = NA, high = NA))
  }
  variance <- function(cluster) {
    sums <- rowsum((values - centre) / n, cluster)
    sum(sums^2) * length(sums) / (length(sums) - 1)
  }
  one_way <- c(variance(participant), variance(item))
  # Clustering both ways never claims more than clustering one way.
  error <- sqrt(max(sum(one_way) - variance(paste(participant, item)), one_way))
  if (error <= 1e-10) { # no cluster differs from another
    error <- max(sqrt(mean((values - centre)^2) / n), 2 * diff(bounds) / (n + 1))
  }
  half <- qt(0.975, freedom) * error
  data.frame(value = centre, low = max(centre - half, bounds[1]), high = min(centre + half, bounds[2]))
}

# `headline` gives the figures of one condition's judgments, and `mixed_model` a fit, or NULL with too few answers.
reproduce <- function(headline, mixed_model) {
  judgments <- read_table("judgments.csv")
  judgments <- judgments[judgments$included == "1", ]
  published <- read_table("headline.csv")
  figures <- c("value", "low", "high")
  published[figures] <- lapply(published[figures], as.numeric)

  apart <- any(published$condition != "")
  found <- do.call(rbind, lapply(unique(judgments$condition), function(name) {
    own <- headline(judgments[judgments$condition == name, ])
    if (!is.null(own)) cbind(condition = if (apart) name else "", own)
  }))
  if (is.null(found)) stop("There are too few answers for a headline figure.")
  print(found, digits = 4, row.names = FALSE)
  write.csv(found, "reproduced.csv", row.names = FALSE, na = "")
  in_order <- function(table) table[order(table$condition, table$name, table$value, method = "radix"), ]
  verdict <- all.equal(in_order(published), in_order(found), tolerance = 1e-8, check.attributes = FALSE)
  if (!isTRUE(verdict)) stop("These figures differ from headline.csv: ", paste(verdict, collapse = "; "))
  cat("\nAll", nrow(found), "figures agree with headline.csv.\n\n")

  if (!requireNamespace("lme4", quietly = TRUE)) stop('The mixed model needs lme4: install.packages("lme4")')
  model <- mixed_model(judgments)
  if (is.null(model)) {
    cat("There are too few answers for a mixed model.\n")
  } else {
    print(summary(model), correlation = FALSE)
    write.csv(coef(summary(model)), "mixed-model.csv")
  }
}

varies <- function(values) length(unique(values)) > 1
