"""How close a reader's replies come to the references."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from submax.errors import needs_extra
from submax.evaluation.retention import Marks
from submax.evaluation.trials import UNCOMPRESSED, Case, Trial
from submax.evaluation.words import spaced, words

with needs_extra("eval"):
    from rouge_score.rouge_scorer import RougeScorer  # type: ignore[import-untyped]
    from rouge_score.tokenizers import DefaultTokenizer  # type: ignore[import-untyped]
    from sacrebleu.metrics.bleu import BLEU


class _AnyScript:
    """ROUGE's own tokenizer, which would drop every word that is not ASCII."""

    english = DefaultTokenizer(use_stemmer=True)

    def tokenize(self, text: str) -> list[str]:
        parts = (self.english.tokenize(word) if word.isascii() else [word] for word in words(text))
        return [token for part in parts for token in part]


_ROUGE = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=_AnyScript())
_BLEU = BLEU(effective_order=True)


def grade(trials: Sequence[Trial], answer: re.Pattern[str] | None = None) -> None:
    """Add marks to each trial that has a reply. With `answer`, its last match stands for the reply."""
    for trial, reply, references in comparisons(trials):
        trial.marks |= _overlap(reply, references)
        if answers := trial.case.row.answers:
            trial.marks |= _agreement(_extract(reply, answer), answers)
    whole = _uncompressed(trials)
    for trial in trials:
        before = whole.get(trial.case, trial)
        if before is not trial and "f1" in trial.marks and "f1" in before.marks:
            trial.marks["f1_change"] = trial.marks["f1"] - before.marks["f1"]


def comparisons(trials: Sequence[Trial]) -> list[tuple[Trial, str, Sequence[str]]]:
    """Each reply with its references: the summary, else the answers, else the uncompressed prompt's reply."""
    whole, found = _uncompressed(trials), []
    for trial in trials:
        row, before = trial.case.row, whole[trial.case].reply if trial.case in whole else None
        references: Sequence[str] = [row.summary] if row.summary else row.answers or [before or ""]
        if trial.reply is not None and all(references):
            found.append((trial, trial.reply, references))
    return found


def _uncompressed(trials: Sequence[Trial]) -> dict[Case, Trial]:
    return {trial.case: trial for trial in trials if trial.system == UNCOMPRESSED}


def _overlap(reply: str, references: Sequence[str]) -> Marks:
    rouge = {name: float(score.fmeasure) for name, score in _ROUGE.score_multi(references, reply).items()}
    return rouge | {"bleu": _BLEU.sentence_score(spaced(reply), list(map(spaced, references))).score / 100}


def _extract(reply: str, answer: re.Pattern[str] | None) -> str:
    if answer is None:
        return reply
    matches = list(answer.finditer(reply))
    return matches[-1][min(answer.groups, 1)] or "" if matches else ""


def _agreement(reply: str, answers: Sequence[str]) -> Marks:
    said, wanted = _normalise(reply), list(map(_normalise, answers))
    return {"exact": said in wanted, "f1": max(_f1(said, answer) for answer in wanted)}


def _normalise(text: str) -> list[str]:
    """As SQuAD's scorer does, for any script. A text of nothing but articles, such as "A", keeps them."""
    bare = "".join(char for char in text.lower() if unicodedata.category(char)[0] not in "PS")
    tokens = spaced(bare).split() or text.split()
    return [token for token in tokens if token not in ("a", "an", "the")] or tokens


def _f1(said: list[str], wanted: list[str]) -> float:
    return 2 * (Counter(said) & Counter(wanted)).total() / (len(said) + len(wanted))
