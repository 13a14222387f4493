MODES <- c("scratch", "post-edit", "prefix", "segment")

timed <- function(judgments) {
  judgments$log_time <- log(suppressWarnings(as.numeric(judgments$seconds_per_word)))
  judgments[is.finite(judgments$log_time), ]
}

indicators <- function(values, names = unique(values)) outer(values, names, "==") + 0

pseudo_inverse <- function(square) {
  parts <- eigen(square, symmetric = TRUE)
  kept <- parts$values > 1e-8 * max(parts$values)
  parts$vectors[, kept, drop = FALSE] %*% (t(parts$vectors[, kept, drop = FALSE]) / parts$values[kept])
}

# One mode's geometric mean time over another's, with an effect for each participant and text. The variance is that
# by participants plus that by texts, less the noise that both hold, with Satterthwaite's degrees of freedom.
time_ratio <- function(cells, mode, against) {
  within <- function(values) values - ave(values, cells$participant)
  design <- apply(cbind(indicators(cells$mode, MODES), indicators(cells$block)), 2, within)
  inverse <- pseudo_inverse(crossprod(design))
  known <- inverse %*% crossprod(design)
  wanted <- c((MODES == mode) - (MODES == against), rep(0, ncol(design) - length(MODES)))
  if (max(abs(known %*% wanted - wanted)) > 1e-6) {
    return(NULL)
  }
  weights <- drop(design %*% inverse %*% wanted)
  logs <- within(cells$log_time)
  residuals <- drop(logs - design %*% inverse %*% crossprod(design, logs))
  freedom <- nrow(cells) - length(unique(cells$participant)) - round(sum(diag(known)))
  size <- sum(weights^2)
  part <- function(groups, taken) {
    fitted <- rowsum(design * weights, groups)
    left <- size - taken - sum((fitted %*% inverse) * fitted)
    count <- length(unique(groups[abs(weights) > 1e-8]))
    is_known <- freedom >= 1 && count >= 2 && left >= 1e-8 * size
    c(if (is_known) sum(rowsum(weights * residuals, groups)^2) * size / left else NA, min(count - 1, freedom))
  }
  by_people <- part(cells$participant, 0)
  by_texts <- part(cells$block, sum(weights^2 / ave(weights, cells$participant, FUN = length)))
  noise <- size * sum(residuals^2) / freedom
  variance <- max(by_people[1] + by_texts[1] - noise, noise / 2)
  spread <- by_people[1]^2 / by_people[2] + by_texts[1]^2 / by_texts[2] + noise^2 / freedom
  degrees <- min(max(variance^2 / spread, min(by_people[2], by_texts[2])), freedom)
  half <- if (isTRUE(variance > 1e-20)) qt(0.975, degrees) * sqrt(variance) else NA
  centre <- sum(weights * logs)
  data.frame(name = paste(mode, "over", against), value = exp(centre), low = exp(centre - half), high = exp(centre + half))
}

headline <- function(judgments) {
  cells <- aggregate(log_time ~ participant + block + mode, timed(judgments), mean)
  modes <- MODES[MODES %in% cells$mode]
  if (length(modes) < 2) {
    return(NULL)
  }
  do.call(rbind, combn(modes, 2, function(pair) list(time_ratio(cells, pair[2], pair[1]))))
}

# The logarithm of the time, where a mode's effect varies by participant and by text.
mixed_model <- function(judgments) {
  rows <- timed(judgments)
  if (!varies(rows$participant) || !varies(rows$mode) || !anyDuplicated(rows[c("participant", "mode")])) {
    return(NULL)
  }
  rows$mode <- factor(rows$mode, MODES[MODES %in% rows$mode])
  effects <- c("participant", "block", "participant:mode", "block:mode")
  terms <- c(if (varies(rows$condition)) "mode * condition" else "mode", sprintf("(1 | %s)", effects))
  lme4::lmer(reformulate(terms, "log_time"), rows)
}

reproduce(headline, mixed_model)
