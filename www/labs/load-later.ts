import { loadEntry } from "../assets/load";

export const later = () => loadEntry("labs").then(() => import("./later"));
