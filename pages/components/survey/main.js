// Puts the survey on the page.

import { shadowIn } from "../dom.js";
import { Survey } from "./survey.js";

export default function (parent, data, kind) {
  if (parent.translabSurvey) return; // a preview outlasts Streamlit's reruns
  const root = shadowIn(parent, data.css);
  if (!data.preview) root.host.id = "survey";
  parent.translabSurvey = new Survey(root, data, kind);
}
