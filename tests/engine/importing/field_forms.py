"""The same cases, in the many forms in which people keep them."""

import numpy as np

from tests.support import calibrated

NAMES = np.array(["ash", "elm", "oak"])


def binary(seed=0, size=120):
    truth, scores = calibrated(np.random.default_rng(seed), size)
    return truth.astype(int), scores.round(4)


def three(seed=0, size=60):
    generator = np.random.default_rng(seed)
    truth = generator.integers(0, 3, size)
    scores = generator.dirichlet([1, 1, 1], size) + np.eye(3)[truth] * 0.7
    return truth, (scores / 1.7).round(4)


def spread(form, columns):
    return {form.format(name): column for name, column in zip(NAMES, columns.T, strict=True)}


def three_class_forms(truth, scores):
    calls, hot = scores.argmax(axis=1), np.eye(3, dtype=int)
    worded = [
        f"{NAMES[c]} (Confidence: {s:.2%})" for c, s in zip(calls, scores.max(1), strict=True)
    ]
    paths = [f"D:\\val\\{NAMES[each]}\\{place}.jpg" for place, each in enumerate(truth)]
    quoted = [[f'"{row}"' for row in hot[each].tolist()] for each in (truth, calls)]
    return {
        "one-hot and scores": spread("y_true_{}", hot[truth]) | spread("prob_{}", scores),
        "one-hot twice": spread("{}_actual", hot[truth]) | spread("{}_pred", hot[calls]),
        "bare one-hot": spread("{}", hot[truth]) | {"prediction": NAMES[calls]},
        "one-hot lists": {"target": quoted[0], "output": quoted[1]},
        "a confidence in the text": {"label": NAMES[truth], "prediction": worded},
        "a folder": {"image": paths, "prediction": NAMES[calls]},
        "a person and a judge": {
            "topic": np.resize(["a", "b"], len(truth)),
            "category": np.resize(["x", "y", "z"], len(truth)),
        }
        | {"LLM label": NAMES[calls], "expert_label": NAMES[truth]},
        "codes beside a row number": {"No": range(len(truth)), "Veg_ID": calls, "reference": truth},
    }


def binary_forms(truth, scores):
    noise = np.random.default_rng(9).integers(0, 2, len(truth))
    context = {
        "date": np.where(noise, "2026-10-01", "2026-10-02"),
        "notes": np.where(noise, "", "x"),
    }
    calls = (scores > 0.4).astype(int)
    files = [f"{'anomaly' if t else 'normal'}_fan_{i:03}.wav" for i, t in enumerate(truth)]
    return {
        "an outcome": {"is_mobile": noise, "is_fraud": truth, "risk_score": scores},
        "a namesake": {"is_new": noise, "relapse": truth, "relapse_prob": scores},
        "context": context | {"region": np.where(noise, "N", "S"), "sick": truth, "prob": scores},
        "weak names": {"category": np.where(noise, "a", "b"), "label": truth, "score": scores},
        "a score behind the calls": {"actual": truth, "predicted": calls, "x_out": scores},
        "a percentage too": {"y": truth, "pred": calls, "prob": scores, "prob %": scores * 100},
        "a file name": {"file": files, "anomaly_score": scores},
    }
