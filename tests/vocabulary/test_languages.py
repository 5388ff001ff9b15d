"""Each language's everyday labels are understood, and tell the language."""

import pytest

from proofsum.vocabulary.meanings import Vocabulary, language_of, languages, read_language, words_of

CONCEPTS = [{"start", "balance"}, {"end", "balance"}, {"booking", "date"}, {"in"}, {"out"}, {"invoice", "number"}]
LABELS = {
    "cs": "Počáteční zůstatek|Konečný zůstatek|Datum zaúčtování|Příjmy|Výdaje|Číslo faktury",
    "pl": "Saldo początkowe|Saldo końcowe|Data księgowania|Wpływy|Obciążenia|Numer faktury",
    "sv": "Ingående saldo|Utgående saldo|Bokföringsdag|Insättningar|Uttag|Fakturanummer",
    "da": "Primosaldo|Ultimosaldo|Bogføringsdato|Indsat|Hævet|Fakturanr.",
    "nb": "Inngående saldo|Utgående saldo|Bokføringsdato|Inn på konto|Ut av konto|Fakturanr.",
    "fi": "Alkusaldo|Loppusaldo|Kirjauspäivä|Panot|Otot|Laskun numero",
}


def test_letters_that_do_not_decompose_stay_in_their_words():
    assert words_of("Wpłata BELØB Hævet Œuvre") == ["wplata", "belob", "haevet", "oeuvre"]


@pytest.mark.parametrize("language", LABELS)
def test_everyday_labels_are_understood(language):
    labels, vocabulary = LABELS[language].split("|"), Vocabulary([language, "en"])
    assert [vocabulary.meaning(label).concepts for label in labels] == CONCEPTS
    assert language_of(labels, None) == language


@pytest.mark.parametrize("language", languages())
def test_a_language_names_no_concept_that_english_lacks(language):
    for section, entries in read_language(language).items():
        assert entries.keys() <= read_language("en")[section].keys()
