"""BERTScore, apart from the other marks because it needs PyTorch and a model."""

from collections.abc import Sequence

from submax.errors import ModelError, needs_extra
from submax.evaluation.grading import comparisons
from submax.evaluation.trials import Trial
from submax.support.progress import progress

with needs_extra("torch"):
    import bert_score  # type: ignore[import-untyped]
    import transformers

_BATCH = 32


class BertScore:
    def __init__(self, name: str) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        tuned = bert_score.utils.model2layers  # the layer that its authors found best, else the last
        try:
            layer = tuned.get(name) or tuned.get(name.rpartition("/")[2])
            layer = layer or transformers.AutoConfig.from_pretrained(name).num_hidden_layers
            self._scorer = bert_score.BERTScorer(name, layer, use_fast_tokenizer=True)
        except Exception as error:  # the hub's, the library's or the file system's
            raise ModelError(
                f"could not load {name} for BERTScore ({type(error).__name__}): "
                "give a Hugging Face encoder's name or folder"
            ) from error

    def grade(self, trials: Sequence[Trial]) -> None:
        """Add the F1 of each reply against its closest reference. An empty reply scores 0."""
        compared = comparisons(trials)
        for trial, _, _ in compared:
            trial.marks["bertscore"] = 0.0
        spoken = [comparison for comparison in compared if comparison[1].strip()]
        with progress("BERTScore", len(spoken), "replies") as bar:
            for at in range(0, len(spoken), _BATCH):
                batch, replies, references = zip(*spoken[at : at + _BATCH], strict=True)
                scores = self._scorer.score(list(replies), list(map(list, references)))[2].tolist()
                for trial, score in zip(batch, scores, strict=True):
                    trial.marks["bertscore"] = score
                bar.update(len(batch))
