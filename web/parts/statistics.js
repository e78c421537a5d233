// A deck's curves and odds, now and at the baseline.

import { h, onText, refill, setVariables } from "../core/dom.js";
import { backend, game } from "../core/game.js";
import { latest } from "../core/latest.js";
import { language } from "../core/preferences.js";
import { keep, route } from "../core/route.js";
import { t } from "../core/words.js";
import { labelled, options } from "./controls.js";
import { earlierLabel } from "./gallery.js";
import { showProblems } from "./problems.js";

/** @typedef {import("../protocol.js").Operations["stats"][1]} Stats */

const percent = new Intl.NumberFormat(language, { style: "percent", minimumFractionDigits: 1 });

/** @param {Stats["curves"][number]} curve */
function chart({ field, points }) {
  const isChanged = points.some(({ count, before }) => before !== null && before !== count);
  const highest = Math.max(1, ...points.flatMap(({ count, before }) => [count, before ?? 0]));
  const bar = (/** @type {string} */ className, /** @type {number} */ count) => {
    const node = h("div", `bar ${className}`, h("span", "", String(count)));
    setVariables(node, { share: count / highest });
    return node;
  };
  const columns = points.map(({ value, count, before }) =>
    h(
      "div",
      {
        className: "column",
        role: "img",
        title: value,
        ariaLabel: `${value}: ${isChanged ? `${before ?? 0} → ` : ""}${count}`,
      },
      h("div", "bars", isChanged && bar("earlier", before ?? 0), bar("now", count)),
      h("span", "value", value || "–"),
    ),
  );
  const legend = isChanged && h("span", "legend", h("i", "earlier"), earlierLabel(), h("i", "now"), t("now"));
  return h(
    "figure",
    "chart card",
    h("figcaption", "", h("strong", "", field), legend),
    h("div", "columns", ...columns),
  );
}

/** @param {Stats["odds"]} odds */
function chance(odds) {
  if (!odds) return [h("span", "muted", t("oddsHint"))];
  const { chance, before } = odds;
  return [
    before !== null && before !== chance && h("span", "muted", `${earlierLabel()} ${percent.format(before)} →`),
    h("strong", "", percent.format(chance)),
  ];
}

export function statistics() {
  const deck = h("select", { id: "deck", ariaLabel: t("deck") });
  const [charts, odds, problems] = [h("div", "contents"), h("output", { id: "odds" }), h("div")];
  /** @param {string} name @param {Partial<HTMLInputElement>} properties */
  const question = (name, properties) => {
    const input = h("input", {
      autocomplete: "off",
      id: name,
      ...properties,
      value: route()[name] ?? properties.value ?? "",
    });
    onText(input, (text) => {
      keep({ [name]: text });
      update();
    });
    return input;
  };
  const by = question("by", { placeholder: t("byField"), ariaLabel: t("byField") });
  const draw = question("draw", { type: "number", min: "1", value: "5" });
  const atLeast = question("atLeast", { type: "number", min: "0", value: "1" });
  const matching = question("matching", { placeholder: "cost <= 2", spellcheck: false });

  const update = latest(async () => {
    const decks = game.view.components.filter(({ kind }) => ["card", "token", "standee"].includes(kind));
    const chosen = decks.find(({ id }) => id === route().deck) ?? decks.find(({ kind }) => kind === "card") ?? decks[0];
    element.hidden = !chosen;
    if (!chosen) return;
    refill(
      deck,
      decks.map(({ id, title }) => [id, title]),
      () => options(decks.map(({ id, title }) => [id, title || id])),
    );
    deck.value = chosen.id;
    const about = { component: chosen.id, by: by.value.trim() || undefined };
    const isAsked =
      matching.value.trim() && draw.value && atLeast.value && draw.validity.valid && atLeast.validity.valid;
    const answer = await backend.ask(
      "stats",
      isAsked
        ? { ...about, draw: Number(draw.value), atLeast: Number(atLeast.value), matching: matching.value }
        : about,
    );
    showProblems(problems, answer.ok ? answer.ok.problems : answer.problems, { withPlaces: false });
    refill(odds, [answer.ok?.odds ?? null, earlierLabel()], () => chance(answer.ok?.odds ?? null));
    // A question that is half typed leaves the curves as they are.
    const curves = (answer.ok ?? (await backend.ask("stats", { component: chosen.id })).ok)?.curves ?? [];
    refill(charts, [curves, earlierLabel()], () => curves.map(chart));
  });
  deck.onchange = () => {
    keep({ deck: deck.value });
    update();
  };
  const oddsCard = h(
    "div",
    "odds card",
    h("strong", "", t("odds")),
    h("div", "question", labelled(t("draw"), draw), labelled(t("atLeast"), atLeast), labelled(t("matching"), matching)),
    odds,
    problems,
  );
  const element = h(
    "section",
    "statistics",
    h("header", "", h("h2", "", t("curveAndOdds")), h("div", "actions", deck, by)),
    h("div", "cards", oddsCard, charts),
  );
  return { element, update };
}
