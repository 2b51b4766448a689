"""Form B of the self-test. Its situations are invented. See `self_tests.py` before changing it."""

from helpers.checking.quizzes import Right

QUESTIONS = {
    "A shop blocks each payment whose score for fraud is at least 0.5. Too many honest customers "
    "are blocked, which costs the shop more than fraud does. It cannot change the model this year. "
    "What do you advise?": {
        "Lower the threshold, and expect fewer payments to look suspect.": (
            "A lower threshold blocks more payments, honest ones included."
        ),
        "Raise the threshold, and expect more frauds to get through.": Right(
            "A higher threshold trades false alarms for misses."
        ),
        "Raise the threshold, and expect fewer errors of both kinds.": (
            "A fraud that got through before still does, so misses cannot become fewer."
        ),
        "Keep 0.5, since the model was trained for that threshold.": (
            "The threshold is your choice. 0.5 is only a default."
        ),
    },
    "A colleague tries 150 thresholds on the validation set, and the best is 91% accurate there. "
    "She then tries it once on the test set, and gets 88%. Her report says to expect about 88% on "
    "new orders. What do you tell her?": {
        "Report 91%, since that is where the threshold was tuned.": (
            "The best of 150 tries owes something to luck, which new orders will not repeat."
        ),
        "Search the test set too, since it may have a better threshold.": (
            "That would be choosing on the test set, which then flatters her too."
        ),
        "Split the rows again, until the two results roughly agree.": (
            "To pick a split for its result is one more choice made on the test set."
        ),
        "Keep 88%, since those rows played no part in her choice.": Right(
            "She chose on one set and measured on another. A lower test result is to be expected."
        ),
    },
    "Of 10,000 test parcels, 40% arrive late. A model that predicts which ones is 78% accurate. "
    "Your manager asks how much accuracy it adds to the best that can be had without looking at a "
    "parcel. What do you answer?": {
        'It adds 18 points to always saying "on time".': Right(
            "That rule gets 60%, and no rule that ignores the parcels can expect more."
        ),
        "It adds 28 points to tossing a coin for each parcel.": (
            "A coin gets 50%, but always naming the larger class does better."
        ),
        'It adds 38 points to always saying "late".': (
            "That rule names the smaller class, so it is the worst one and not the best."
        ),
        'It adds 26 points to saying "late" for a random 40%.': (
            "That rule gets 52%. Always naming the larger class does better."
        ),
    },
    "A model predicts who will return to hospital. It is 97% accurate on young patients, of whom "
    "2% return, and 78% accurate on old patients, of whom 40% do. A director says that it spots "
    "who will return, and who will not, better among the young. How do you find out?": {
        "Put an interval around each accuracy, and see how far apart they are.": (
            "The gap may be real and still come from the shares who return alone."
        ),
        "Compare the accuracies again, on as many young patients as old ones.": (
            "Equal numbers of patients leave returns just as rare among the young."
        ),
        "In each age group, take the plain mean of the recalls of the two classes.": Right(
            "This is balanced accuracy. With no model, accuracy is already 98% on the young and "
            "60% on the old."
        ),
        "In each age group, weight the recall of each class by that class's size.": (
            "That gives the accuracy again."
        ),
    },
    "A filter flags 80% of fake insurance claims and 5% of honest ones. In a demonstration where "
    "half were fake, 94% of its flags were right. Among your claims, 1% are fake. What share of "
    "flagged claims should your investigators expect to be fake?": {
        "About 1 in 7, since false alarms will swamp the hits.": Right(
            "Among 10,000 claims, it flags 80 of the 100 fake ones, and 495 of the 9,900 others."
        ),
        "About 94 in 100, since the filter has not changed.": (
            "The share of flags that are right depends on how common fake claims are."
        ),
        "About 4 in 5, since it catches that many.": (
            "That is the share of fake claims that are flagged, which is another question."
        ),
        "About 1 in 100, since fake claims are that rare.": (
            "That is the share among all claims. It is higher among the flagged ones."
        ),
    },
    "Customs officers could open only 2% of containers. So they chose model P, with an AUC of "
    "0.86, over model Q, with 0.90: on a large test set, the top 2% of P's list held 40% of the "
    "illegal loads, and the top 2% of Q's held 25%. They can now open a tenth of the containers. "
    "What do you advise?": {
        "Keep P, because it has been shown to find more illegal loads.": (
            "That was shown for the old budget. Further down, the other list may overtake it."
        ),
        "Take whichever holds more illegal loads in its top tenth.": Right(
            "What counts is the gain at the budget that you have, and that budget has changed."
        ),
        "Switch to Q, because the higher AUC usually finds more in the end.": (
            "The AUC sums up the whole list. It does not say how far down Q overtakes P."
        ),
        "Take whichever is more accurate at a threshold of 0.5.": (
            "The budget sets the threshold, and 0.5 may flag far more or far fewer containers."
        ),
    },
    "A travel app wants to show scores as chances of delay. Its model has an AUC of only 0.68. In "
    "a large test set, about 10% of the flights scored near 0.1 were late, about 30% of those near "
    "0.3, and so on for every score. Can the app show them as chances?": {
        "No, because probabilities generally need a higher AUC.": (
            "The AUC judges the order. A model can rank modestly and still give true chances."
        ),
        "No, because most flights scored near 0.3 were on time.": (
            "That is just what a chance of 30% says."
        ),
        "Yes, because an AUC above 0.5 is enough for that.": (
            "The AUC sees only the order. Halve every score, and it stays the same."
        ),
        "Yes, because delays are about as frequent as the scores say.": Right(
            "The scores are calibrated, which the AUC can neither show nor rule out."
        ),
    },
    "Each month, 2% of a factory's pumps fail. A team used SMOTE to make half of its training rows "
    "failures, and fitted a forest. On real pumps, its mean score is 0.15. The planners need each "
    "pump's probability of failing. What do you do?": {
        "Recalibrate on the real training rows, leaving out the synthetic ones.": (
            "The forest has seen those rows, so its scores look better there than on new ones."
        ),
        "Use the scores as they are, provided that the AUC is high.": (
            "The AUC sees only the order. These scores are far too high."
        ),
        "Recalibrate on held-out rows, after SMOTE has balanced them.": (
            "The scores would then fit a world in which half of the pumps fail."
        ),
        "Recalibrate on held-out rows, in which failures are rare.": Right(
            "The repair needs rows that the model has not seen, with the real share of failures."
        ),
    },
    "Replacing a van's battery early costs 240 dollars. If the battery was about to fail, this "
    "avoids a breakdown that costs 300 dollars in all. Otherwise it saves nothing. Your "
    "probabilities of a failure are calibrated. Which vans should get a new battery?": {
        "Vans above 0.5, which will probably break down.": (
            "At 0.6, a new battery saves 180 dollars on average, which is less than its cost."
        ),
        "Vans above 0.8, though some others may break down.": Right(
            "At 0.8, a new battery saves 240 dollars on average, which just pays for it."
        ),
        "Vans above 0.2, so that few failures are missed.": (
            "A useful battery saves little more than it costs, so it cannot pay for much waste."
        ),
        "All the vans, as a breakdown costs more than a battery.": (
            "At 0.1, a new battery saves 30 dollars on average, which is less than its cost."
        ),
    },
    "Two models were fixed in advance, and tested on the same independent rows. The old one has an "
    "AUC of 0.74, with a 95% interval from 0.71 to 0.77. The new one has 0.76, from 0.73 to 0.79. "
    "Your manager asks whether the gain is more than luck. What do you do?": {
        "Say that it is probably luck, as the two intervals overlap.": (
            "Two intervals can overlap even when one model wins on nearly every resample."
        ),
        "Say that it is real, as both models faced the same rows.": (
            "Luck can give a lead on the same rows too. Only the interval of the lead tells."
        ),
        "Bootstrap the gain, with the same draws of rows for both models.": Right(
            "Both models share the luck of the rows, and the paired difference takes it out."
        ),
        "Bootstrap the gain, with independent draws of rows for each model.": (
            "That ignores the luck which they share, so the interval comes out too wide."
        ),
    },
    "A hotel will predict which of next season's bookings get cancelled. You split the past "
    "bookings at random. Adding the date of arrival as a feature raises the test AUC from 0.74 to "
    "0.81. How do you decide whether to keep it?": {
        "Fit on the older bookings, and measure the gain on the newer ones.": Right(
            "The model may only remember which dates were bad. Next season's dates are all new."
        ),
        "Cross-validate on ten shuffled folds, and take the mean of the gains.": (
            "Every shuffled fold shares its dates with the others, so the gain will come back."
        ),
        "Put an interval around the gain, and see whether it holds zero.": (
            "An interval measures luck. It cannot see that the test is unlike the real use."
        ),
        "Check that the date ranks high by SHAP on the test rows.": (
            "That shows that the model uses it, and not that it will help next season."
        ),
    },
    "A boosted model predicts who will resign. It is 98% accurate on its training rows. On test "
    "rows, of which 85% stay, it is 85% accurate, with an AUC of 0.50. A director wants its top "
    "features, to learn the warning signs. What do you do?": {
        "Give the top features by SHAP, whose values are exact for trees.": (
            "SHAP describes a useless model as faithfully as a good one."
        ),
        "Give the top features, and note that they may not be causes.": (
            "They are not even warning signs: the model cannot tell who will resign."
        ),
        "Check which features matter most on the training rows.": (
            "That shows what it has memorised, which does not hold for other staff."
        ),
        "Give no features until a model does better on the test rows.": Right(
            "On new rows it does no better than a guess, so it has no warning signs to tell."
        ),
    },
    "You add a column of random numbers, and fit xgboost. By number of splits, it comes second, "
    "far above the yes-or-no column `is_member`. A colleague wants to drop every column that ranks "
    "below the random one. What do you advise?": {
        "Go ahead, as a column that loses to noise is probably noise too.": (
            "A yes-or-no column needs few splits, however useful it is."
        ),
        "Go by total gain instead, which measures how much a column really helps.": (
            "Total gain also comes from the training rows, where noise seems to help."
        ),
        "Set this ranking aside, as it favours columns with many values.": Right(
            "Such columns offer more places to split. Measure what helps on held-out rows instead."
        ),
        "Fit with several seeds, and go by the mean number of splits.": (
            "The mean is steadier, and has the same bias."
        ),
    },
    "A factory's model has an AUC of 0.90 on held-out rows. Fitted again without the column "
    "`vibration`, it gets 0.89. The first model stays in use, and an auditor asks how much it "
    "relies on that column. How do you answer?": {
        "Shuffle the column in held-out rows, and give the fall in AUC.": Right(
            "A shuffle keeps the model as it is. A new fit lets other columns take over the work."
        ),
        "Say that it is worth about 0.01, as the second fit has shown.": (
            "That shows that the column can be replaced. The first model may still lean on it."
        ),
        "Fit both models with several seeds, and give the mean gap in AUC.": (
            "That gives a more precise answer to another question."
        ),
        "Measure how strongly the column is correlated with the label.": (
            "That describes the data, and not what this model does with them."
        ),
    },
    "A forest reads three thermometers that hang side by side. Shuffled one at a time in held-out "
    "rows, each hardly lowers the AUC. An engineer concludes that temperature does not matter to "
    "the forest. How do you check?": {
        "Take the sum of the three drops as the importance of temperature.": (
            "Importances do not add up. Three small drops can hide a large one."
        ),
        "Shuffle the three as one block, and measure the drop.": Right(
            "Then no thermometer can stand in for another."
        ),
        "Fit again without each one in turn, and measure the drops.": (
            "Each new forest still has two thermometers to read."
        ),
        "Take the largest of the three drops, as the others may just copy it.": (
            "That drop too was measured while the two others stood in."
        ),
    },
    "A model gives a customer a probability of 0.60 of leaving. The SHAP value of his 4 calls to "
    "support is +0.20. A manager asks what the model would say if he had made 2 calls. How do you "
    "answer?": {
        "Say about 0.50, as half of the calls should carry half of the value.": (
            "A SHAP value is not a slope. The model may jump, or not move at all."
        ),
        "Say at least 0.40, as the calls add only 0.20 in all.": (
            "The value is an average over a background. A change can move the prediction further."
        ),
        "Give the model his row with 2 calls, and read its answer.": Right(
            "A SHAP value shares out one prediction. It is not the effect of a change."
        ),
        "Look up the SHAP value of another customer with 2 calls, and swap it in.": (
            "That value also depends on the other customer's other features."
        ),
    },
    "You explain two models of the same loans, with shap's default settings. The forest's base "
    "value is 0.12, and xgboost's is −2.0. The mean absolute SHAP value of income is 0.05 in the "
    "forest, and 0.30 in xgboost. What do you report about income?": {
        "These two figures cannot be compared, as their units are not the same.": Right(
            "The forest's are probabilities, and xgboost's are log-odds: −2.0 is about 12%."
        ),
        "It moves the predicted risk about six times as much in xgboost.": (
            "That divides log-odds by a probability."
        ),
        "It moves the risk by 5 percentage points in one model, and by 30 in the other.": (
            "A base value below zero cannot be a probability, so xgboost's values are not points."
        ),
        "Its xgboost figure cannot be trusted, as a negative base value is an error.": (
            "In log-odds, any probability below one half is negative."
        ),
    },
    "On test rows, `browser_version` is among a tree model's top three features by SHAP. Yet "
    "shuffling it in those rows, many times, leaves the Brier score no worse. No other column "
    "resembles it. What do you tell the team?": {
        "It improves the predictions, since SHAP saw only test rows.": (
            "SHAP never looks at the labels, so it cannot tell what helps, on any rows."
        ),
        "The two methods disagree, so one of them probably has a bug.": (
            "They answer different questions, and both can be right."
        ),
        "It changes what customers do, in a way that the Brier score misses.": (
            "SHAP describes the model. It does not show a cause in the world."
        ),
        "It moves the predictions, but does not seem to improve them.": Right(
            "SHAP shows what the model uses. Shuffling shows whether that helps."
        ),
    },
    "A model gave a borrower a 95% chance of repaying, and he did not repay. His SHAP force plot "
    "is dominated by his long time in one job. You are asked whether the model has a fault. What "
    "do you do?": {
        "Report that it probably trusts the time in a job too much.": (
            "The plot shows what moved the prediction, and not that it was wrong to."
        ),
        "Check that his SHAP values add up to the prediction.": (
            "The values add up for a bad prediction just as for a good one."
        ),
        "See how many borrowers like him, with such a score, did repay.": Right(
            "About 95 in 100 should. One borrower cannot tell bad luck from a fault."
        ),
        "Record the outcome, and see which of his SHAP values change.": (
            "The label plays no part in these values, so none would change."
        ),
    },
    "A firm's model screens job applicants, and was never given their sex. The firm wants to state "
    "that it turns away qualified women no more often than qualified men. Which evidence do you "
    "ask for?": {
        "Proof that the sex of an applicant is in no column of the training data.": (
            "Other columns, such as part-time work, can stand in for it."
        ),
        "The rate of rejection among able applicants, split by sex.": Right(
            "Other columns can stand in for sex, so you have to measure the errors by group."
        ),
        "The accuracy of the model, for women and for men separately.": (
            "Equal accuracies can hide more wrong rejections in one group, and fewer wrong passes."
        ),
        "A SHAP ranking in which no top feature seems related to sex.": (
            "Several weak stand-ins can add up, and a ranking counts no errors."
        ),
    },
}
