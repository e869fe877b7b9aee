package dev.candor.kubernetes.mirror;

import java.time.Duration;

/**
 * How long a passing trouble may last.
 *
 * @param toStart for an image to be pulled or a container made, from the first failure
 * @param forClaims for a pod's volumes and devices, while its room is kept
 * @param rest of a node whose kubelet has refused a pod, by when its conditions tell the rest
 */
public record Patience(Duration toStart, Duration forClaims, Duration rest) {
  public static final Patience USUAL =
      new Patience(Duration.ofMinutes(3), Duration.ofMinutes(5), Duration.ofSeconds(30));
}
