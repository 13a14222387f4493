# A row for each translation that someone saw: 1 if it was picked as the best, -1 if as the worst, else 0.
outcomes <- function(judgments) {
  do.call(rbind, lapply(grep("^item[0-9]+$", names(judgments), value = TRUE), function(place) {
    translation <- judgments[[place]]
    outcome <- (translation == judgments$best) - (translation == judgments$worst)
    data.frame(judgments[c("participant", "set", "condition")], translation, outcome)
  }))
}

# The counting score is a translation's mean outcome.
headline <- function(judgments) {
  shown <- outcomes(judgments)
  do.call(rbind, lapply(unique(shown$translation), function(name) {
    own <- shown[shown$translation == name, ]
    cbind(name = name, clustered_mean(own$outcome, own$participant, own$set, c(-1, 1)))
  }))
}

# A linear model of the outcomes, in which a translation's score varies by participant and by set. Plain random
# intercepts would all be 0, since the outcomes of each judgment sum to 0.
mixed_model <- function(judgments) {
  shown <- outcomes(judgments)
  repeats <- function(by) anyDuplicated(shown[c(by, "translation")]) > 0
  if (!varies(shown$participant) || !varies(shown$set) || !repeats("participant") || !repeats("set")) {
    return(NULL)
  }
  shown$translation <- paste0(" ", shown$translation)
  scores <- if (varies(shown$condition)) "translation:condition" else "translation"
  lme4::lmer(reformulate(c("0", scores, "(1 | participant:translation)", "(1 | set:translation)"), "outcome"), shown)
}

reproduce(headline, mixed_model)
