package dev.candor.model.node;

/** Keeps from a node every pod that does not tolerate it. */
public record Taint(String key, String value, String effect) {
  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
