"""Train the networks in weights/rankers*.npz: python training/train_rankers.py DATA INDEX

INDEX is a local index of DATA/corpus. Later stages must learn from what the rankers say about terms that
they have not seen, so the lessons are split in two, and each half is ranked by what the other taught.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from corpora import Corpus, branch, read_corpora
from held_out import HeldOut, read_held_out
from lessons import Course, Lesson, strangers

from gleanery.arrays import Array, largest, pick
from gleanery.mapping.answer import RELATIONS
from gleanery.mapping.confidence import JUDGED, confidence_features, leading
from gleanery.mapping.features import stack
from gleanery.mapping.self_training import adapt, shipped_path
from gleanery.mapping.stages import Chances, first_stage, second_stage, second_stage_inputs
from gleanery.network import Network, choice_gradient, save_networks, yes_no_gradient
from gleanery.parallel import cores, one_blas_thread, ordered_map
from gleanery.search import Engine, LocalIndex
from gleanery.text import models
from gleanery.text.embeddings import Embedder

COMMITTEE = 4

Examples = tuple[Array, Array]


@dataclass(frozen=True)
class Ranked:
    lesson: Lesson
    chances: Chances
    informed: Chances | None


def courses(corpora: list[Corpus], held_out: HeldOut, engine: Engine, with_model: bool) -> Iterator[Course]:
    embedders = {
        name: Embedder(*models.prepare((name,))) if with_model else None
        for name in models.ENGLISH + models.MULTILINGUAL
    }
    for corpus in corpora:
        best, light = (embedders[name] for name in models.default_models(corpus.lang))
        others = strangers(corpus, corpora, 400)
        course = Course(corpus, best, held_out).study({"same": 2500, "broader": 4000}).study_strangers(others)
        if corpus.lang == "en":
            course.study({"same": 900, "broader": 4000}, engine).study_strangers(others[:100], engine)
        yield course
        few = {"same": 400, "broader": 400}
        yield Course(corpus, light, held_out).study(few).study_strangers(others[:100])
        yield (
            Course(branch(corpus, 1200, seed=1), light, held_out, flat=True).study(few).study_strangers(others[:100])
        )
        for size in (80, 300):
            yield (Course(branch(corpus, size, seed=size), best, held_out).study(few).study_strangers(others[:30]))


def joined(parts: Iterable[Examples]) -> Examples:
    tables, truths = zip(*parts, strict=True)
    return np.concatenate(tables), np.concatenate(truths)


def committee(train_one: Callable[[int], Network]) -> Network:
    """One wide network that gives the mean score of several, which is less often sure and wrong."""
    members = list(ordered_map(train_one, range(COMMITTEE), cores()))
    return replace(
        members[0],
        hidden=np.hstack([member.hidden for member in members]),
        bias=np.concatenate([member.bias for member in members]),
        output=np.concatenate([member.output for member in members]) / COMMITTEE,
        direct=np.mean([member.direct for member in members], axis=0),
    )


def ranking_examples(lessons: Iterable[Lesson], relation: str) -> list[Examples]:
    chosen = (lesson for lesson in lessons if lesson.asked == relation and not lesson.searched)
    return [
        (stack(lesson.candidates.features).astype(np.float16, order="C"), lesson.truth[relation]) for lesson in chosen
    ]


def train_ranker(lessons: list[Lesson], relation: str) -> Network:
    table, truth = joined(ranking_examples(lessons, relation))
    table, truth = table[truth.any(axis=1)], truth[truth.any(axis=1)]
    return Network.untrained(table, 128).trained(table, truth, choice_gradient, epochs=8, rate=0.004, anchor=0.02)


def rank_unseen(all_courses: list[Course]) -> list[Ranked]:
    def half(course: Course, number: int) -> list[Lesson]:
        # Lessons with and without search come from the same rounds, which must stay together.
        rounds = list(dict.fromkeys(lesson.space.visible.tobytes() for lesson in course.lessons))
        return [lesson for lesson in course.lessons if rounds.index(lesson.space.visible.tobytes()) % 2 == number]

    ranked = []
    for number in (0, 1):
        taught = [lesson for course in all_courses for lesson in half(course, 1 - number)]
        shipped = {relation: train_ranker(taught, relation) for relation in RELATIONS}
        for course in all_courses:
            rankers = dict(shipped)
            for relation in RELATIONS:
                examples = ranking_examples(half(course, 1 - number), relation)
                if examples and not (course.flat and relation == "broader"):
                    rankers[relation] = adapt(shipped[relation], *joined(examples))
            for lesson in half(course, number):
                informed = lesson.informed and first_stage(lesson.informed, rankers)
                ranked.append(Ranked(lesson, first_stage(lesson.candidates, rankers), informed))
    return ranked


def second_stage_table(item: Ranked, relation: str) -> Array:
    return second_stage_inputs(item.lesson.searched, item.chances[relation], item.informed[relation])


def train_second_stage(ranked: list[Ranked], relation: str) -> Network:
    chosen = (item for item in ranked if item.lesson.searched and item.lesson.asked == relation)
    table, truth = joined((second_stage_table(item, relation), item.lesson.truth[relation]) for item in chosen)
    table, truth = table[truth.any(axis=1)], truth[truth.any(axis=1)]

    def train_one(seed: int) -> Network:
        network = Network.untrained(table, 48, seed)
        network.direct[0] = network.spread[0]  # it starts by repeating the first stage
        return network.trained(table, truth, choice_gradient, epochs=8, rate=0.004, anchor=0.25, seed=seed)

    return committee(train_one)


def train_judge(ranked: list[Ranked], relation: str) -> Network:
    def examples(item: Ranked) -> Examples:
        table = stack(confidence_features(item.lesson.candidates, item.chances, item.lesson.space))
        best = largest(item.chances[relation], JUDGED)
        return leading(table, best), pick(item.lesson.truth[relation], best)

    table, truth = joined(map(examples, ranked))

    def train_one(seed: int) -> Network:
        network = Network.untrained(table, 96, seed)
        return network.trained(table, truth, yes_no_gradient, epochs=10, rate=0.004, anchor=0.05, seed=seed)

    return committee(train_one)


def train(all_courses: list[Course]) -> dict[str, Network]:
    lessons = [lesson for course in all_courses for lesson in course.lessons]
    networks = {relation: train_ranker(lessons, relation) for relation in RELATIONS}
    ranked = rank_unseen(all_courses)
    networks |= {f"{relation} with search": train_second_stage(ranked, relation) for relation in RELATIONS}
    for number, item in enumerate(ranked):
        if item.lesson.searched:
            revised = second_stage(item.lesson.searched, item.chances, item.informed, networks)
            ranked[number] = replace(item, chances=revised)
    return networks | {f"{relation} confidence": train_judge(ranked, relation) for relation in RELATIONS}


def main(data: Path, index: Path) -> None:
    held_out = read_held_out(data)
    corpora = list(read_corpora(data, held_out))
    for with_model in (True, False):
        with one_blas_thread():
            all_courses = list(courses(corpora, held_out, LocalIndex(index), with_model))
            save_networks(train(all_courses), shipped_path(with_model))
        print("wrote", shipped_path(with_model))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
