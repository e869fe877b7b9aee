package dev.candor.web.words;

import dev.candor.model.text.Coded;

/** A class of the style sheet: a colour, with a sign and a texture that say the same without it. */
public enum Tone implements Coded {
  GOOD,
  BUSY,
  WAIT,
  SCATTERED,
  KEPT,
  MOVED,
  BAD,
  QUIET
}
