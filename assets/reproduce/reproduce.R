# Works out the headline figures of Heedlab's Results from the tables beside this file, and prints them as CSV.
# Run it in this folder: Rscript reproduce.R. It needs no packages.
# analysis.csv says which slots count, what is compared, and how large the model's error is.

read_table <- function(file, first_column) {
  table <- read.csv(file, colClasses = "character", na.strings = character(), encoding = "UTF-8", check.names = FALSE)
  names(table)[1] <- first_column # without the byte-order mark
  table
}
show <- function(table) {
  cell <- function(x) if (is.character(x)) paste0('"', gsub('"', '""', x), '"') else ifelse(is.na(x), "", signif(x, 6))
  writeLines(c(paste(names(table), collapse = ","), do.call(paste, c(lapply(table, cell), sep = ",")), ""), useBytes = TRUE)
}
settings <- read_table("analysis.csv", "setting")
setting <- function(kind) with(settings[settings$setting == kind, ], setNames(value, name))

recordings <- read_table("recordings.csv", "recording")
recordings <- recordings[recordings$excluded == "FALSE", ]
show(data.frame(
  participants = length(unique(recordings$participant)), recordings = nrow(recordings),
  mean_seconds = mean(as.numeric(recordings$duration_s))
))

compare <- function() {
  slots <- read_table("slots.csv", "recording")
  slots$under_spotlight <- recordings$under_spotlight[match(slots$recording, recordings$recording)]
  slots <- slots[slots$excluded == "FALSE" & slots[[setting("outcome")]] != "", ]
  for (i in which(settings$setting %in% c("keep", "drop"))) {
    slots <- slots[(slots[[settings$name[i]]] == settings$value[i]) == (settings$setting[i] == "keep"), ]
  }
  groups <- unique(unname(setting("group")))
  group <- match(setting("group")[match(slots[[setting("compare")]], names(setting("group")))], groups)
  groups <- sub("^'('*(\\s*[-=+@]|[\t\r]))", "\\1", groups, perl = TRUE) # the apostrophe that guards a spreadsheet
  y <- as.numeric(slots[[setting("outcome")]])

  # Sums have a row for each group. A participant's pull is how far leaving them out moves a group's mean.
  total <- function(x, by = slots$participant) tapply(as.numeric(x), list(group, factor(by)), sum, default = 0)
  jackknife <- function(x) {
    n <- total(!is.na(x))
    sums <- total(ifelse(is.na(x), 0, x))
    mean <- rowSums(sums) / rowSums(n)
    people <- rowSums(n > 0)
    list(mean = mean, n = n, people = people, pull = (sums - n * mean) / pmax(rowSums(n) - n, 1) * sqrt(1 - 1 / people))
  }
  all <- found <- jackknife(y)
  size <- rowSums(all$n)
  bias <- matrix(0, length(groups), 1)
  if (length(setting("correct_with"))) { # prediction-powered inference, with power tuning
    label <- as.numeric(slots[[setting("correct_with")]])
    label[slots$participant %in% setting("known_to_model")] <- NA
    found <- jackknife(label)
    labelled <- jackknife(ifelse(is.na(label), NA, y))
    shift <- all$mean - labelled$mean
    pull <- all$pull - labelled$pull
    tuned <- function(a, b) pmin(pmax(ifelse(b > 1e-14, a / b, 0), 0), size / pmax(size - rowSums(found$n), 1))
    products <- -found$pull * pull
    weight <- tuned(rowSums(products), rowSums(pull^2))
    without <- tuned(rowSums(products) - products, rowSums(pull^2) - pull^2)
    found$pull <- found$pull + without * pull + (weight - without) * shift * (all$n > 0)
    found$mean <- pmin(pmax(found$mean + weight * shift, 0), 1)
  } else if (length(setting("error"))) { # the model's error: a column for each independent source of it
    source <- function(sd, by) total(as.numeric(sd) * y * (1 - y), rep_len(by, length(y))) / size
    error <- setting("error")
    bias <- cbind(
      source(error["overall"], 1), source(as.numeric(error["exposure"]) * (slots$basis == "exposure"), 1),
      source(setting("kind_error")[match(slots$kind, names(setting("kind_error")))], slots$kind),
      source(error["group"], group), source(error["place"], paste(group, slots$slot))
    )
  }
  rate <- found$mean
  people <- found$people
  variance <- rowSums(found$pull^2)
  quantile <- function(freedom) qt(0.975, ifelse(freedom > 0, freedom, NA))

  # Wilson's interval at the effective sample size.
  unit <- rate * (1 - rate)
  sampling <- ifelse(variance < 1e-14, unit / people, variance)
  whole <- sampling + rowSums(bias^2)
  k <- quantile((people - 1) * ifelse(sampling > 0, whole / sampling, 1)^2)^2 / ifelse(unit > 0, unit / whole, people)
  centre <- (rate + k / 2) / (1 + k)
  half <- sqrt(k * unit + k^2 / 4) / (1 + k)
  ranked <- order(-rate)
  show(data.frame(
    group = groups, percent = 100 * rate, low = 100 * pmax(pmin(centre - half, rate), 0),
    high = 100 * pmin(pmax(centre + half, rate), 1), participants = all$people, slots = size
  )[ranked, ])
  if (length(groups) < 2) return(invisible())

  # Each pair: Welch's test between different people, and the paired test within the same people.
  pairs <- combn(head(ranked, as.integer(setting("most_compared"))), 2)
  a <- pairs[1, ]
  b <- pairs[2, ]
  shrunk <- (rate * people + 1) / (people + 2) # for answers that all agree
  variance <- ifelse(variance < 1e-14, shrunk * (1 - shrunk) / (people + 2), variance)
  sampling <- pmax(variance[a] + variance[b] - 2 * tcrossprod(found$pull)[t(pairs)], 1e-12)
  whole <- sampling + rowSums((bias[a, , drop = FALSE] - bias[b, , drop = FALSE])^2)
  welch <- (variance[a] + variance[b])^2 / (variance[a]^2 / (people[a] - 1) + variance[b]^2 / (people[b] - 1))
  freedom <- ifelse(tcrossprod(all$n)[t(pairs)] > 0, pmin(people[a], people[b]) - 1, welch) * (whole / sampling)^2
  gap <- rate[a] - rate[b]
  half <- quantile(freedom) * sqrt(whole)
  show(data.frame(
    higher = groups[a], lower = groups[b], points = 100 * gap, low = 100 * pmax(gap - half, -1),
    high = 100 * pmin(gap + half, 1), p_holm = p.adjust(2 * pt(-gap / sqrt(whole), ifelse(freedom > 0, freedom, NA)), "holm")
  ))
}
if (nrow(settings)) compare()
