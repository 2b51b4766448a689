"""Form A of the self-test. Its situations are invented. See `self_tests.py` before changing it."""

from helpers.checking.quizzes import Right

QUESTIONS = {
    "A clinic calls back each patient whose score for a disease reaches the threshold of 0.5. Too "
    "many sick patients are not called. The clinic has staff to spare, and cannot change the model "
    "this year. What do you advise?": {
        "Raise the threshold, and expect the model to find more of the sick.": (
            "A higher threshold calls fewer patients, so it misses more of the sick."
        ),
        "Keep 0.5, since another threshold would misread the model.": (
            "The threshold is your choice. 0.5 is only a default."
        ),
        "Lower the threshold, and expect more calls to healthy patients.": Right(
            "A lower threshold trades misses for false alarms, and the clinic can afford those."
        ),
        "Lower the threshold, and expect fewer errors of both kinds.": (
            "Whoever was called before is still called, so false alarms cannot become fewer."
        ),
    },
    "You try 200 thresholds on the validation set, and the best is 84% accurate there. You then "
    "open the test set. That threshold gets 81% on it, and another would get 83%. Which accuracy "
    "do you tell your manager to expect on new customers?": {
        "About 81%, the test result of the threshold that you had chosen.": Right(
            "Only this figure comes from rows that played no part in the choice."
        ),
        "About 84%, the result on the rows that were set aside for choosing.": (
            "The best of 200 tries owes something to luck, which new customers will not repeat."
        ),
        "About 83%, the test result of the better threshold.": (
            "To switch is to choose on the test set, which then flatters you too."
        ),
        "About 82.5%, the mean of the validation and test results.": (
            "Half of that mean is the flattering result of your search."
        ),
    },
    "Each year, 8% of your customers cancel. A supplier shows you a model that predicts who will "
    "cancel, and is 91% accurate on your data. What do you tell your manager about this figure?": {
        "It is good: it beats the 50% of a guess by 41 points.": (
            "A guess need not be a coin. The best one always names the larger class."
        ),
        "It is good: the model should find about 91% of those who cancel.": (
            "Accuracy counts all customers. This model might find none of those who cancel."
        ),
        "It is weak: a model is usually of little use below 95%.": (
            "No fixed accuracy is good or bad. It depends on what you get without a model."
        ),
        "It is weak: to predict that nobody cancels is more accurate.": Right(
            "That rule gets 92%. The model may still be useful, but this figure does not show it."
        ),
    },
    "A model says yes or no to whether each customer will pay late. It is 95% accurate in the "
    "north, where 4% pay late, and 80% accurate in the south, where 35% do. A manager says that it "
    "tells late payers from the others better in the north. How do you find out?": {
        "Test whether the gap in accuracy is too large to be luck.": (
            "The gap may be real and still come from the shares of late payers alone."
        ),
        "In each region, average its accuracies on late payers and on the others.": Right(
            "This is balanced accuracy. With no model, accuracy is already 96% in the north and "
            "65% in the south."
        ),
        "In each region, weight its accuracy on each kind of payer by their number.": (
            "That gives the overall accuracy again."
        ),
        "Compare the accuracies again, on the same number of rows from the north and the south.": (
            "Equal numbers of rows leave late payers just as rare in the north."
        ),
    },
    "A medical test flags 90% of sick people and 10% of healthy people. In a trial where half were "
    "sick, 90% of its flags were right. It will now screen a town where 1% are sick. What should "
    "the letter to a flagged person give as their chance of being sick?": {
        "About 9 in 10, since the test itself has not changed.": (
            "The share of flags that are right depends on how common the disease is."
        ),
        "About 1 in 12, since the healthy are so many.": Right(
            "Among 1,000 people, it flags 9 of the 10 who are sick, and 99 of the 990 others."
        ),
        "About 1 in 2, since it errs as often on both groups.": (
            "It errs at the same rate, but the healthy group is far larger."
        ),
        "About 1 in 100, since the disease is that rare.": (
            "That was the chance before the test. A flag does raise it."
        ),
    },
    "A charity can phone only 5% of its contacts. The AUC is a mark for how well a model ranks, "
    "and higher is better. On a large test set, model P has an AUC of 0.82, and model Q of 0.78. "
    "The top 5% of P's list holds 20% of those who give when phoned, and the top 5% of Q's holds "
    "30%. Which model do you use?": {
        "P, because the higher AUC tends to win in the long run.": (
            "The AUC sums up the whole list, and the charity will never phone most of it."
        ),
        "P, because it is right about more of the contacts.": (
            "The AUC counts well-ordered pairs. It is not the share of right answers."
        ),
        "Neither, because these figures contradict each other.": (
            "They can all be true: one list is better at the top, and the other further down."
        ),
        "Q, because it reaches more givers for the same number of calls.": Right(
            "With a fixed budget, what counts is the gain at that budget."
        ),
    },
    "A lender's model ranks loans well: its AUC is 0.93 on test rows. The finance team wants to "
    "read each score as the probability that the loan will not be repaid. Which check tells you "
    "whether they can?": {
        "Check that loans with similar scores fail about as often as those scores say.": Right(
            "This is calibration, which a reliability diagram shows."
        ),
        "Check that the AUC stays about as high on a second, more recent set of loans.": (
            "The AUC sees only the order. Halve every score, and it stays the same."
        ),
        "Check that it is more accurate than always predicting repayment.": (
            "Accuracy sees only on which side of the threshold a score lies."
        ),
        "Check that most of the scores lie close to either 0 or 1.": (
            "That shows that the model is confident, and it may be too confident."
        ),
    },
    "Of your customers, 3% leave. A team dropped loyal customers from its training rows until half "
    "were leavers, and fitted a forest. On real customers, its mean score is 0.25. The budget "
    "needs each customer's probability of leaving. What do you do?": {
        "Fit a correction of the scores on all the original training rows.": (
            "The forest has seen the leavers there, so its scores look better than on new rows."
        ),
        "Fit a correction on unseen rows, balanced in the same way.": (
            "The scores would then fit a world in which half of the customers leave."
        ),
        "Fit a correction on unseen rows, left unbalanced.": Right(
            "The repair needs rows that the model has not seen, with the real share of leavers."
        ),
        "Keep the scores, and raise the threshold until 3% are flagged.": (
            "A threshold changes the flags. The scores stay far too high."
        ),
    },
    "An offer costs 20 dollars for each customer who gets it. Sent to someone who was going to "
    "leave, it brings in 100 dollars on average, before that cost. Sent to anyone else, it brings "
    "in nothing. Your probabilities of leaving can be trusted. Who should get it?": {
        "Customers above 0.5, who will probably leave.": (
            "This misses a profit. At 0.3, an offer brings in 30 dollars on average."
        ),
        "Customers above 0.8, where few offers are wasted.": (
            "A wasted offer costs much less than a missed leaver, so the threshold is low."
        ),
        "All the customers, as the gain exceeds the cost.": (
            "At 0.1, an offer brings in 10 dollars on average, which is less than its cost."
        ),
        "Customers above 0.2, even if they are likely to stay.": Right(
            "At 0.2, an offer brings in 20 dollars on average, which just pays for it."
        ),
    },
    "Two models were fixed in advance, and tested on the same independent rows. The old one has an "
    "AUC of 0.80, with a 95% interval from 0.78 to 0.82. The new one has 0.82, from 0.80 to 0.84. "
    "The interval of their difference, on those same rows, is 0.01 to 0.03. What do you report?": {
        "A gain, as the interval of the difference lies above zero.": Right(
            "Both models share the luck of the rows, and the paired difference takes it out."
        ),
        "A tie, as the intervals of the two models overlap.": (
            "Two intervals can overlap even when one model wins on nearly every resample."
        ),
        "A gain, as a higher AUC on the same rows leaves no room for luck.": (
            "Luck can give a lead on the same rows too. Only the interval of the lead tells."
        ),
        "Nothing yet, as each model should perhaps get its own test rows.": (
            "Separate rows would add luck to the comparison."
        ),
    },
    "A model will predict next month's late deliveries. You split last year's deliveries at "
    "random. Adding the day of the year as a feature raises the test AUC from 0.71 to 0.78. How do "
    "you decide whether to keep it?": {
        "Measure the gain again on several other random splits.": (
            "Every random split puts the same days on both sides, so the gain will come back."
        ),
        "Work out whether a gain of this size could be due to luck alone.": (
            "The gain can be more than luck, and still come from a test that is unlike the real "
            "use."
        ),
        "Measure the gain again, with the last months as the test set.": Right(
            "The model may only remember which days were bad. Next month's days are all new."
        ),
        "Shuffle the feature in the test rows, and see whether the AUC falls.": (
            "It will fall, because these rows share their days with the training rows."
        ),
    },
    "A forest predicts who will buy. It is 99% accurate on its training rows. On test rows, of "
    "which 70% do not buy, it is 70% accurate, with an AUC of 0.50. A manager wants its top "
    "features, to learn what marks out a future buyer. What do you do?": {
        "Rank the features on the training rows, where it does well.": (
            "That shows what it has memorised, which does not hold for new customers."
        ),
        "Work on a better model, and give no ranking from this one.": Right(
            "On new rows it does no better than a guess, so it has nothing to tell about buyers."
        ),
        "Rank the features by how far they move its scores on the test rows.": (
            "Even a useless model has features that move its scores."
        ),
        "Compare several methods, and give the features on which they agree.": (
            "They would all describe the same useless model."
        ),
    },
    "A forest's built-in importances put a ticket number first, though it was drawn at random for "
    "each customer. They put the yes-or-no column `has_contract` last. You must choose which "
    "columns to drop. What do you do?": {
        "Rank them again, by how much shuffling each one hurts on unseen rows.": Right(
            "Built-in importances see only training rows, and favour columns with many values."
        ),
        "Keep the ticket number, which may well hide a pattern, and drop the last.": (
            "A random number offers many places to split, which helps only to memorise."
        ),
        "Rank the columns again, after growing ten times as many trees.": (
            "More trees make the ranking steadier, and leave its bias as it is."
        ),
        "Drop the ticket number, and then go by the order of the others.": (
            "The bias that put it first also holds a yes-or-no column down."
        ),
    },
    "Shuffling the values of the column `credit_rating` among unseen rows lowers a model's AUC "
    "from 0.85 to 0.70. The company pays for this column. It asks how much AUC it would lose if it "
    "stopped, and built its model from the other columns. How do you answer?": {
        "Say about 0.15, which is what the shuffle has measured.": (
            "The shuffle measures how much this model relies on it. A new model could adapt."
        ),
        "Say at least 0.15, since a shuffled column is still there.": (
            "The loss can be far smaller, if other columns carry the same information."
        ),
        "Repeat the shuffle many times, and give the mean drop with an interval.": (
            "That gives a more precise answer to another question."
        ),
        "Fit it again without the column, and give the drop.": Right(
            "Only a new fit lets the other columns take over its work."
        ),
    },
    "A forest has the columns `monthly_bill` and `yearly_bill`, which are near copies. Shuffled "
    "one at a time in unseen rows, each hardly lowers the AUC. A colleague concludes that the bill "
    "does not matter to the forest. How do you check?": {
        "Repeat each shuffle more often, since a small drop may be noise.": (
            "In every repeat, the other copy still gives the forest the bill."
        ),
        "Add up the two drops, to get the importance of the pair.": (
            "Importances do not add up. Two small drops can hide a large one."
        ),
        "Shuffle the two columns together, in one shared order, and look at the drop.": Right(
            "Then neither copy can stand in for the other."
        ),
        "Shuffle each column among rows that are alike in the other one.": (
            "That measures what one copy adds to the other, which is almost nothing."
        ),
    },
    "A model gives a flat a probability of 0.30 of attracting high interest. The SHAP method "
    "shares out a prediction among the features, and gives its rent, 3,000 dollars, a value of "
    "−0.12. The owner asks what the model would say at 2,700 dollars. How do you answer?": {
        "Say about 0.42, as the rent would no longer count against it.": (
            "The value compares this flat with many others, and not with one particular rent."
        ),
        "Change the rent in the flat's row, and predict again.": Right(
            "A SHAP value shares out one prediction. It is not the effect of a change."
        ),
        "Say about 0.31, as a tenth off the rent undoes a tenth of the value.": (
            "A SHAP value is not a slope. The model may jump, or not move at all."
        ),
        "Compute the value more precisely, and subtract it from the probability.": (
            "Even an exact SHAP value does not say what another rent would give."
        ),
    },
    "An xgboost model gives a customer a 27% risk of leaving. The SHAP method explains this as a "
    "starting value of −2.0, with +0.8 for her contract, and +0.2 for all the other features "
    "together. What do you tell her account manager?": {
        "Her contract adds about 80 percentage points to her risk.": (
            "Her whole risk is 27%, and a starting value below zero cannot be a probability."
        ),
        "Her contract makes up 80% of her risk, and the other features the rest.": (
            "That leaves out the starting value, and these values are not parts of a probability."
        ),
        "Her contract adds 0.8 percentage points to her risk.": (
            "These values are not percentages: they add up to −1.0, and not to 27."
        ),
        "Her contract raises her risk, but the 0.8 is in other units.": Right(
            "The values are log-odds. Their sum is −1.0, which the sigmoid turns into 27%."
        ),
    },
    "The SHAP method shares out each prediction among the features. On test rows, `postcode` gets "
    "the second largest values, up or down. Yet shuffling it in those rows, many times, leaves the "
    "model's probabilities no worse. No other column resembles it. What do you report?": {
        "The model uses it, but it does not seem to help on new rows.": Right(
            "SHAP shows what moves the predictions. Shuffling shows whether that makes them better."
        ),
        "It helps on new rows, as its SHAP values come from test rows.": (
            "SHAP never looks at the labels, so it cannot tell what helps, on any rows."
        ),
        "The model ignores it, so its SHAP values are probably an error.": (
            "A column can move the predictions a lot without improving them."
        ),
        "It affects the real outcome, but it does not help the model.": (
            "SHAP describes the model. It does not show a cause in the world."
        ),
    },
    "A model gave a flight a 3% risk of delay, and the flight was late. Its explanation, a chart "
    "with a bar for each feature, looks sensible, and adds up exactly to the prediction. You are "
    "asked whether the model has a fault. What do you do?": {
        "Report no fault, since the explanation is sensible and adds up exactly.": (
            "The values add up for a bad prediction just as for a good one."
        ),
        "Count how often similar flights with such a score were late.": Right(
            "About 3 in 100 should be. One flight cannot tell bad luck from a fault."
        ),
        "Explain the flight again, now that the outcome is known.": (
            "The outcome plays no part in the explanation, so it would be the same."
        ),
        "Report a likely fault in the feature with the longest bar.": (
            "That bar shows what moved the prediction, and not that it was wrong to."
        ),
    },
    "A lender removes age from its model, and fits it again. It wants to state that the model's "
    "mistakes now fall equally on young and old applicants. Which evidence do you ask for?": {
        "A check that age has no importance in the new model.": (
            "An absent column has none. Other columns can still stand in for it."
        ),
        "A check that the overall accuracy has stayed about the same.": (
            "An overall figure does not show who bears the mistakes."
        ),
        "A count of the model's errors of each kind, as rates for each age group.": Right(
            "Other columns can stand in for age, so you have to measure the errors by group."
        ),
        "A review of the reasons given for refusals, to see that none names age.": (
            "A reason can name a stand-in, such as years in a job, and never name age."
        ),
    },
}
