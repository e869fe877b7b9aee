package dev.candor.model.node;

import com.fasterxml.jackson.annotation.JsonIgnore;

/** Keeps from a node every pod that does not tolerate it. */
public record Taint(String key, String value, String effect) {
  /** Whether it only sends such pods to other nodes while those have room. */
  @JsonIgnore
  public boolean isSoft() {
    return effect.equals("PreferNoSchedule");
  }

  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
