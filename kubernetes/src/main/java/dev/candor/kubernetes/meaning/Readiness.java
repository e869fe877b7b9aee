package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Meta;
import java.util.List;
import java.util.Map;

/** How far a pod's claims are met for the node that it was given. */
public sealed interface Readiness {
  /** One write to an object, as strategic merge patches by their paths, in order. */
  record Change(Meta of, List<Map.Entry<String, Object>> patches) {}

  /** It can be bound. */
  record Ready() implements Readiness {}

  /** The changes, if any, are still to be asked for. */
  record Awaited(String what, List<Change> changes) implements Readiness {}

  /** That node will not do. */
  record Failed(String cause) implements Readiness {}
}
