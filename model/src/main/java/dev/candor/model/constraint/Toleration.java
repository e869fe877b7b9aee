package dev.candor.model.constraint;

import dev.candor.model.node.Taint;
import org.jspecify.annotations.Nullable;

/** Lets a pod past the taints that it matches. A null part matches anything. */
public record Toleration(@Nullable String key, @Nullable String value, @Nullable String effect) {
  public boolean covers(Taint taint) {
    return (key == null || key.equals(taint.key()))
        && (value == null || value.equals(taint.value()))
        && (effect == null || effect.equals(taint.effect()));
  }
}
