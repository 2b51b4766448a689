"""`course audit --lang fr`, on an invented spreadsheet as it is saved in France."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from helpers import audit, cli

ENGLISH = re.compile(r"\b(the|of|and|is|are|not|to|with|from|rows?|column|could|Errno)\b", re.I)
SIGN_OFF = "--score Probabilité --against Ancien --by Région --time Échéance --costs fp=1,5;fn=4"


@pytest.fixture(scope="module")
def table():
    rng, n = np.random.default_rng(0), 1600
    years, amount = rng.uniform(0, 12, n).round(1), rng.gamma(3, 400, n).round(2)
    p = (1 / (1 + np.exp(0.2 + 0.3 * years - amount / 1200))).round(3)
    region = rng.choice(["Île-de-France", "Provence-Alpes-Côte d’Azur", "Bretagne"], n)
    leaves = rng.random(n) < np.where(region == "Bretagne", 0.3, p)
    columns = {
        "Échéance": pd.Timestamp("2024") + pd.to_timedelta(rng.integers(0, 400, n), "D"),
        "Ancienneté": years,
        "Montant (€)": amount,
        "Région": region,
        "Résilié": np.where(leaves, "oui", "non"),
        "Probabilité": p,
        "Ancien": rng.random(n).round(3),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, table):
    folder = tmp_path_factory.mktemp("french")
    saved = {"sep": ";", "decimal": ",", "date_format": "%d/%m/%Y", "encoding": "utf-8-sig"}
    table.to_csv(folder / "clients.csv", index=False, **saved)
    table.to_excel(folder / "clients.xlsx", index=False)
    (folder / "windows.csv").write_bytes("a;é\n1;2\n".encode("cp1252"))
    (folder / "vide.csv").write_text("a;b\n")
    (folder / "ambigu.csv").write_text("Résilié;s\noui;1,234\nnon;2,345\n", "utf-8")
    return folder


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda line: cli.main(["audit", "--target", "Résilié", *shlex.split(line)])


@pytest.mark.parametrize(
    "line", [f"clients.csv {SIGN_OFF}", "clients.xlsx --drop Probabilité --drop Ancien"]
)
def test_the_terminal_and_the_page_are_in_french(run, folder, capsys, line):
    run(f"{line} --lang fr")
    page = BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert page.html["lang"] == "fr"
    alts = [picture["alt"] for picture in page("img")]
    text = " ".join([*capsys.readouterr(), page.body.get_text(" "), *alts])
    assert "Matrice de confusion" in text
    assert ENGLISH.findall(text) == []
    assert re.findall(r"\d\.\d+|\d%", text) == []
    assert re.findall(r"\b(\d+) des \1\b", text) == []
    assert "'" not in text


@pytest.mark.slow
def test_booleans_are_named_in_french_on_the_page_but_not_in_the_data(run, folder, table, capsys):
    words = {True: "VRAI", False: "FAUX"}
    leaves, new = (table["Résilié"] == "oui").map(words), (table["Ancienneté"] < 3).map(words)
    pd.DataFrame({"Résilié": leaves, "Récent": new}).to_csv(folder / "vrai.csv", index=False)
    run("vrai.csv --by Récent --positive VRAI --json vrai.json --lang fr")
    page = BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")
    text = capsys.readouterr().out + page.body.get_text(" ")
    assert "«\u00a0VRAI\u00a0»" in text
    assert re.findall("True|False", text) == []
    data = json.loads((folder / "vrai.json").read_bytes())
    assert (data["classes"], data["positive"]) == (["False", "True"], "True")
    assert {example["actual"] for example in data["shap"]["examples"]} <= {"False", "True"}


@pytest.mark.slow
def test_the_numbers_depend_on_neither_the_language_nor_the_format(run, folder, table):
    found = []
    for start in ("clients.csv", "clients.csv --lang fr", "clients.xlsx --lang fr"):
        run(f"{start} {SIGN_OFF} --json report.json")
        data = json.loads((folder / "report.json").read_bytes())
        keys = ["positive", "threshold", "findings", "metrics", "confusion", "costs", "segments"]
        found.append({key: data[key] for key in keys})
    assert found[0] == found[1] == found[2]
    auc = roc_auc_score(table["Résilié"] == "oui", table["Probabilité"])
    assert found[0]["metrics"]["roc_auc"]["value"] == pytest.approx(auc)
    assert found[0]["threshold"] == pytest.approx(1.5 / 5.5)
    assert "weak_segment" in found[0]["findings"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("absent.csv", "n’existe pas"),
        ("vide.csv", "aucune ligne de données"),
        ("ambigu.csv", "séparateur de milliers"),
        ("clients.csv --score Région", "doit contenir des nombres, et non «"),
        ("clients.csv --score Score", r"Colonne «\sScore\s» inconnue"),
        ("clients.csv --score Probabilité --positive peut-être", r"«\snon\s», «\soui\s»"),
        ("clients.csv --score Probabilité --threshold 1,5", "entre 0 et 1.*1,5"),
        ("clients.csv --score Probabilité --time Région", "doit contenir des dates"),
        ("windows.csv", "n’est pas valide en utf-8"),
        ("clients.csv --out clients.csv", "n’est pas un rapport"),
        ("clients.xlsx --sheet Ventes", "pas de feuille"),
    ],
)
def test_an_error_names_its_cause_in_french(run, line, cause):
    with pytest.raises(SystemExit, match=cause) as failure:
        run(f"{line} --lang fr")
    assert ENGLISH.findall(str(failure.value)) == []


def test_the_page_fits_a_laptop_and_a_phone_and_its_explorer_speaks_french(run, folder, page):
    run(f"clients.csv {SIGN_OFF} --threshold 0,4 --lang fr")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 740})
        page.goto((folder / "report.html").as_uri())
        expect(page.get_by_text(re.compile(r"Au seuil de 0,400.*\d,\d\s%"))).to_be_visible()
        expect(page.get_by_role("option", name="Accuracy", exact=True)).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        tables = page.locator(".table")
        assert tables.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth + 1)")


@pytest.mark.slow
def test_o_and_n_are_a_yes_and_a_no(table):
    short = table.assign(Résilié=table["Résilié"].map({"oui": "O", "non": "N"}))
    assert audit(short, "Résilié", score="Probabilité").to_dict()["positive"] == "O"
