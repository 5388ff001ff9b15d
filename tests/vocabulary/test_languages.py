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
    "ru": "Входящий остаток|Исходящий остаток|Дата проводки|Поступления|Списания|Номер счёта-фактуры",
    "uk": "Вхідний залишок|Вихідний залишок|Дата проведення|Надходження|Витрати|Номер рахунку-фактури",
    "el": "Προηγούμενο υπόλοιπο|Νέο υπόλοιπο|Ημερομηνία καταχώρησης|ΠΙΣΤΩΣΗ|ΧΡΕΩΣΗ|Αριθμός τιμολογίου",
    "he": "יתרת פתיחה|יתרת סגירה|תאריך רישום|זכות|חובה|מספר חשבונית",
    "ar": "الرصيد الافتتاحي|الرصيد الختامي|تاريخ القيد|دائن|مدين|رقم الفاتورة",
    "hi": "प्रारंभिक शेष|अंतिम शेष|प्रविष्टि तिथि|जमा|निकासी|बीजक संख्या",
    "th": "ยอดคงเหลือต้นงวด|ยอดคงเหลือปลายงวด|วันที่บันทึกรายการ|ฝากเงิน|ถอนเงิน|เลขที่ใบกำกับภาษี",
    "ja": "前月残高|最終残高|記帳日|お預入れ|お引出し|請求書番号",
    "zh": "期初余额|期末餘額|记账日期|存入|支出|發票號碼",
    "ko": "기초잔액|기말잔액|처리일자|입금|출금|청구서 번호",
    "tr": "Açılış Bakiyesi|KAPANIŞ BAKİYESİ|Kayıt Tarihi|Alacak|Borç|Fatura Numarası",
    "id": "Saldo Awal|Baki Akhir|Tanggal Pembukuan|Uang Masuk|Wang Keluar|Nomor Faktur",
    "vi": "Số dư đầu kỳ|Số dư cuối kỳ|Ngày hạch toán|Ghi có|Ghi nợ|Số hóa đơn",
    "hu": "Nyitó egyenleg|Záró egyenleg|Könyvelés dátuma|Jóváírás|Terhelés|Számla sorszáma",
    "ro": "Sold inițial|Sold final|Data înregistrării|Încasări|Retrageri|Număr factură",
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


@pytest.mark.parametrize("language", languages())
def test_a_language_has_every_topic(language):
    assert read_language(language)["phrases"].keys() == read_language("en")["phrases"].keys()


@pytest.mark.parametrize("language", languages())
def test_no_entry_means_both_money_in_and_money_out(language):
    vocabulary, meanings = Vocabulary([language, "en"]), read_language(language)["meanings"]
    for side, other in (("in", "out"), ("out", "in")):
        assert [entry for entry in meanings[side].split(",") if vocabulary.meaning(entry).has(other)] == []
