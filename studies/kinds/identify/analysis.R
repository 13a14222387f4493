# Accuracy in percent. A baseline calls the text with the higher perplexity human, and a tie counts one half.
headline <- function(judgments) {
  baseline <- function(scorer) {
    perplexity <- function(side) as.numeric(judgments[[paste0(scorer, side)]])
    (sign(perplexity("_ht") - perplexity("_mt")) + 1) / 2
  }
  correct <- list(human = as.numeric(judgments$correct), ppl_nmt = baseline("ppl_nmt"), ppl_llm = baseline("ppl_llm"))
  systems <- unique(judgments$system)
  rows <- c(lapply(systems, function(system) judgments$system == system), list(TRUE))
  names(rows) <- c(systems, "all")
  found <- NULL
  for (index in seq_along(rows)) {
    own <- rows[[index]]
    for (judge in names(correct)) {
      if (all(is.na(correct[[judge]][own]))) next
      estimate <- clustered_mean(correct[[judge]][own], judgments$participant[own], judgments$entry[own], c(0, 1))
      found <- rbind(found, cbind(name = paste(judge, "on", names(rows)[index]), 100 * estimate))
    }
  }
  found
}

# A logistic model with random intercepts for participants and entries. The factors are sum-coded, so the intercept is
# the mean log-odds of a right answer, and 0 is chance.
mixed_model <- function(judgments) {
  if (!all(sapply(judgments[c("participant", "entry", "correct")], varies))) {
    return(NULL)
  }
  judgments$correct <- as.numeric(judgments$correct)
  fixed <- Filter(function(name) varies(judgments[[name]]), c("system", "condition"))
  for (name in fixed) {
    judgments[[name]] <- factor(judgments[[name]])
    coding <- contr.sum(levels(judgments[[name]]))
    colnames(coding) <- paste0(" ", head(rownames(coding), -1))
    contrasts(judgments[[name]]) <- coding
  }
  formula <- reformulate(c("1", fixed, "(1 | participant)", "(1 | entry)"), "correct")
  lme4::glmer(formula, judgments, family = binomial, control = lme4::glmerControl(optimizer = "bobyqa"))
}

reproduce(headline, mixed_model)
