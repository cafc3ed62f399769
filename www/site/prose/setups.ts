import type { LabName } from "../../labs";
import type { Work } from "../../work/work";
import assignment from "./smallest-rule.json";

/** A "try this" link, at `#/ROUTE/NAME`. */
interface Setup {
  name: string;
  title: string;
  about: string;
  experiment: object;
  homework?: Work["homework"];
}

export const SETUPS: Record<LabName, Setup[]> = {
  learn: [
    {
      name: "no-hidden-units",
      title: "Take its hidden units away.",
      about:
        "Each pixel then only adds up what it sees. Can that be enough, and does training find it?",
      experiment: { preset: "rule/maze", "net.rule.hidden": 0 },
    },
    {
      name: "your-own",
      title: "Teach it a task of your own.",
      about: "Draw a handful of boards with their answers, or drop a file of them.",
      experiment: { preset: "rule/own" },
    },
    {
      name: "homework",
      title: "Find the smallest network that learns it.",
      about: "A ready-made assignment, with a file to hand in.",
      ...assignment,
    },
  ],
  connectedness: [
    {
      name: "broken-rule",
      title: "Break the rule.",
      about:
        "With b at −0.6, one tagged neighbour is no longer enough. Raise b until the wave runs again.",
      experiment: { preset: "edge/tags", net: { tags: { b: -0.6 } } },
    },
    {
      name: "no-loops",
      title: "Take the loops away.",
      about:
        "Train two dense layers, which have thousands of times more weights, and then give them the spiral.",
      experiment: { preset: "edge/deep" },
    },
    {
      name: "papers-recipe",
      title: "Train it as the paper did.",
      about:
        "The same four-neighbour wiring, with its own weights at each pixel and only the final answer to learn from. Watch it stall: it needs millions of boards to find tags.",
      experiment: { preset: "edge/neighbours" },
    },
  ],
  prey: [
    {
      name: "local",
      title: "Read one pixel.",
      about:
        "Train a decision network that sees only the two ranges at the shelter. It needs seconds.",
      experiment: { preset: "prey/decision-local" },
    },
    {
      name: "whole-maps",
      title: "Read everything, as the paper did.",
      about:
        "The same 25 units get all 1,200 inputs, and must find the shelter for themselves. Give it a minute or two.",
      experiment: { preset: "prey/decision" },
    },
    {
      name: "per-pixel",
      title: "Learn the ranges the hard way.",
      about: "Each pixel has its own weights, and is told only the range at the last step.",
      experiment: { preset: "prey/range", recipe: "paper" },
    },
  ],
  tags: [
    {
      name: "inside",
      title: "Find the inside of a curve.",
      about: "Then rub out one pixel of it, and watch the inside vanish.",
      experiment: { preset: "tags/inside" },
    },
    {
      name: "curves",
      title: "Trace one of two curves.",
      about: "Move the probe along it: the further from the seed, the later it fires.",
      experiment: { preset: "tags/curves" },
    },
    {
      name: "wrapped",
      title: "Share out a world with no edges.",
      about: "Territory again, where each edge touches the opposite one.",
      experiment: { preset: "tags/territory", wrap: true },
    },
  ],
  shann: [
    {
      name: "brief",
      title: "Race them.",
      about: "Only 2,000 steps, measured often. The DNN starts slowly, and SHANN does not.",
      experiment: { preset: "shann/shann", "train.samples": 128_000, "eval.points": 10 },
    },
    {
      name: "deeper",
      title: "Go deeper.",
      about:
        "With twelve layers, the image has a long way to go in the DNN, and still one step in SHANN.",
      experiment: {
        preset: "shann/shann",
        "net.depth": 12,
        "train.samples": 320_000,
        "eval.points": 10,
      },
    },
    {
      name: "few-images",
      title: "Starve them.",
      about: "Train on only the first 500 images, and test on all 10,000.",
      experiment: {
        preset: "shann/shann",
        "task.limit": 500,
        "train.samples": 320_000,
        "eval.points": 10,
      },
    },
  ],
  wiring: [],
  compare: [
    {
      name: "seeds",
      title: "Was it luck?",
      about: "Train the four-neighbour network from five different starts.",
      experiment: { preset: "study/seeds" },
    },
    {
      name: "search",
      title: "Search as the paper did.",
      about:
        "Start 24 settings, drop the worse half four times, and train the winner from four seeds.",
      experiment: { preset: "study/search" },
    },
    {
      name: "paper",
      title: "Price the whole paper.",
      about: "See what its protocol for the dense networks would take on this machine.",
      experiment: { preset: "study/paper" },
    },
  ],
};
