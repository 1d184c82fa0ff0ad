"""Prints values.json: scikit-learn's results on a small seeded data set, with the hyperparameters of mod.rs."""

import json

import numpy as np
import sklearn
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.svm import SVC

rng = np.random.default_rng(0)
rows = (rng.normal(size=(68, 3)) * [1, 10, 0.1] + [0, 5, 1]).round(2)
train, queries = rows[:60], rows[60:]
labels = train[:, 0] + ((train[:, 1] - 5) / 10) ** 2 + rng.normal(size=60) / 2 > 1.5
x, q = ((part - train.mean(0)) / train.std(0, ddof=1) for part in (train, queries))


def svm(**kernel):
    weights = {True: (~labels).sum() / labels.sum(), False: 1}
    return SVC(C=2, class_weight=weights, tol=1e-8, **kernel).fit(x, labels).decision_function(q).tolist()


gp = GaussianProcessClassifier(ConstantKernel(4) * RBF([1, 2, 4]), optimizer=None).fit(x, labels)
values = {
    "version": sklearn.__version__,
    "train": train.tolist(),
    "labels": labels.tolist(),
    "queries": queries.tolist(),
    "svm": [
        svm(kernel="linear"),
        svm(kernel="poly", gamma=0.5, coef0=1, degree=3),
        svm(kernel="sigmoid", gamma=0.05, coef0=-0.5),
        svm(kernel="rbf", gamma=0.5),
    ],
    "latent_means": gp.latent_mean_and_variance(q)[0].tolist(),
    "log_evidence": gp.log_marginal_likelihood_value_,
}
print("{\n" + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in values.items()) + "\n}")
