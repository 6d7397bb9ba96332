# The change model in lmerTest, with its Satterthwaite table. Prints the seconds taken. Usage: Rscript THIS table.csv
suppressMessages(library(lmerTest))
table <- read.csv(commandArgs(TRUE)[1])
numbers <- sapply(table, is.numeric)
table[numbers] <- scale(table[numbers])
formula <- rerating ~ rating + final_expectation + indegree + prediction_error * outdegree +
  (final_expectation + prediction_error | participant) + (prediction_error | trait)
cat(system.time(summary(lmer(formula, table)))[["elapsed"]])
