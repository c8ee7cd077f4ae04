"""The same jobs as a short script with pandas, scikit-learn and jieba: peer.py JOB DATA MODEL. It checks no input."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB


class MixedBayes:
    """Gaussian for the numbers and categorical for the rest, which come as codes."""

    def __init__(self, numbers: np.ndarray, codes: np.ndarray, truth: np.ndarray) -> None:
        self.of_numbers, self.of_codes = GaussianNB().fit(numbers, truth), CategoricalNB().fit(codes, truth)

    def log_joint(self, numbers: np.ndarray, codes: np.ndarray) -> np.ndarray:
        evidence = self.of_codes.predict_joint_log_proba(codes) - self.of_codes.class_log_prior_
        return self.of_numbers.predict_joint_log_proba(numbers) + evidence


def coded(frame: pd.DataFrame) -> tuple[np.ndarray, dict[str, pd.Index]]:
    found = {name: column.factorize() for name, column in frame.select_dtypes(exclude="number").items()}
    return np.array([codes for codes, _ in found.values()]).T, {name: values for name, (_, values) in found.items()}


def numbers_of(frame: pd.DataFrame) -> np.ndarray:
    return frame.select_dtypes("number").to_numpy()


def train(frame: pd.DataFrame, model: Path) -> None:
    truth, classes = frame.pop("label").factorize()
    codes, values = coded(frame)
    model.write_bytes(pickle.dumps((MixedBayes(numbers_of(frame), codes, truth), values, classes)))


def train_joined(frame: pd.DataFrame, model: Path) -> None:
    outcomes = pd.read_csv(model.with_name("outcomes.csv"))
    train(frame.merge(outcomes, how="left", on="id").drop(columns="id"), model)


def predict(frame: pd.DataFrame, model: Path) -> None:
    from scipy.special import softmax

    bayes, values, classes = pickle.loads(model.read_bytes())
    codes = np.array([known.get_indexer(frame[name]) for name, known in values.items()]).T
    chances = pd.DataFrame(softmax(bayes.log_joint(numbers_of(frame), codes), axis=1), columns=classes)
    answers = chances.add_prefix("P ").assign(predicted=classes[chances.to_numpy().argmax(axis=1)])
    frame.join(answers).to_csv(model.with_name("peer-answers.csv"), index=False)


def evaluate(frame: pd.DataFrame, _model: Path) -> None:
    from sklearn.model_selection import StratifiedKFold

    truth, _ = frame.pop("label").factorize()
    numbers, (codes, _), answers = numbers_of(frame), coded(frame), np.empty_like(truth)
    for rest, fold in StratifiedKFold(10, shuffle=True, random_state=0).split(numbers, truth):
        bayes = MixedBayes(numbers[rest], codes[rest], truth[rest])
        answers[fold] = bayes.log_joint(numbers[fold], codes[fold]).argmax(axis=1)
    print(np.mean(answers == truth))


def train_english(frame: pd.DataFrame, model: Path, analyzer: object = "word") -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=analyzer)
    bayes = MultinomialNB().fit(counter.fit_transform(frame["text"]), frame["label"].factorize()[0])
    model.write_bytes(pickle.dumps((counter.vocabulary_, bayes)))


def train_chinese(frame: pd.DataFrame, model: Path) -> None:
    import jieba

    train_english(frame, model, jieba.lcut)


def read(path: Path) -> pd.DataFrame:
    return (
        pd.concat(map(pd.read_csv, sorted(path.iterdir())), ignore_index=True) if path.is_dir() else pd.read_csv(path)
    )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (train, train_joined, predict, evaluate, train_english, train_chinese)}
    jobs[sys.argv[1]](read(Path(sys.argv[2])), Path(sys.argv[3]))
