package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Condition;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodSpec;
import dev.candor.kubernetes.objects.TaskGroup;
import dev.candor.model.job.Constraints;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Kubernetes' quantities, and its rules for what a pod asks of a node. */
public final class Requests {
  /** The resource that Candor's queues and packing know as {@code gpu}. */
  public static final String GPU = "nvidia.com/gpu";

  private static final Pattern QUANTITY =
      Pattern.compile(
          "\\+?(\\d++\\.?\\d*+|\\.\\d++)(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d++))?");
  private static final int LARGEST_EXPONENT = 100;
  private static final String BINARY = " KMGTPE";
  private static final String DECIMAL = "num kMGTPE";
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Quantities.LARGEST);
  private static final Resources ONE_POD = Resources.of(Map.of(Constraints.PODS, 1L));

  private Requests() {}

  /**
   * Amounts by Kubernetes' names, in Candor's. Unlike in a job file, {@code 1G} is a power of ten.
   *
   * @throws IllegalArgumentException for text that the API server has not checked
   */
  public static Resources of(Map<String, String> quantities) {
    Map<String, Long> amounts = new TreeMap<>();
    quantities.forEach(
        (key, text) -> {
          String name = name(key);
          amounts.put(name, amount(text, Quantities.scale(name)));
        });
    return Resources.of(amounts).withoutZeros();
  }

  static String name(String key) {
    return key.equals(GPU) ? Resources.GPU : key.toLowerCase(Locale.ROOT);
  }

  /** Rounded up, as Kubernetes does. */
  static long amount(String text, long scale) {
    Matcher parts = QUANTITY.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(Words.quote(text) + " is not a quantity");
    }
    BigDecimal value = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(scale));
    if (parts.group(2) != null) {
      value = value.multiply(BigDecimal.valueOf(1024).pow(BINARY.indexOf(parts.group(2))));
    } else if (parts.group(3) != null) {
      value = value.scaleByPowerOfTen(3 * (DECIMAL.indexOf(parts.group(3)) - DECIMAL.indexOf(' ')));
    } else if (parts.group(4) != null) {
      value =
          value.scaleByPowerOfTen(
              Math.clamp(
                  (long) Double.parseDouble(parts.group(4)), -LARGEST_EXPONENT, LARGEST_EXPONENT));
    }
    return value.min(LARGEST).setScale(0, RoundingMode.CEILING).longValueExact();
  }

  static Resources ofStandIn(TaskGroup group) {
    return of(group.minResource()).overriddenBy(ONE_POD);
  }

  /**
   * The most that it needs at any time, as init containers run one after another beside the
   * sidecars that came before them.
   */
  public static Resources of(Pod pod) {
    Resources sidecars = Resources.NONE;
    Resources peak = Resources.NONE;
    for (PodSpec.Container container : pod.spec().initContainers()) {
      Resources together =
          sidecars.plus(held(pod, container, pod.status().initContainerStatuses()));
      peak = larger(peak, together);
      sidecars = container.isSidecar() ? together : sidecars;
    }
    Resources running = sidecars;
    for (PodSpec.Container container : pod.spec().containers()) {
      running = running.plus(held(pod, container, pod.status().containerStatuses()));
    }
    return larger(peak, running)
        .overriddenBy(of(pod.spec().resources()))
        .plus(of(pod.spec().overhead()))
        .plus(ONE_POD);
  }

  /** During a resize it may hold either amount, unless its kubelet has refused the new one. */
  private static Resources held(
      Pod pod, PodSpec.Container container, List<Pod.ContainerStatus> statuses) {
    Resources held = of(container.resources());
    for (Pod.ContainerStatus status : statuses) {
      if (status.name().equals(container.name()) && status.resources() != null) {
        Resources present = of(status.resources());
        held = isResizeRefused(pod) ? held.overriddenBy(present) : larger(held, present);
      }
    }
    return held;
  }

  private static boolean isResizeRefused(Pod pod) {
    return Condition.find(pod.status().conditions(), "PodResizePending")
        .filter(condition -> condition.reason().equals("Infeasible"))
        .isPresent();
  }

  private static Resources of(PodSpec.@Nullable Asked asked) {
    return asked == null || asked.requests().isEmpty() ? Resources.NONE : of(asked.requests());
  }

  private static Resources larger(Resources one, Resources other) {
    return one.plus(beyond(other, one));
  }

  /** What the first has more of than the second. */
  public static Resources beyond(Resources more, Resources less) {
    Map<String, Long> rest = new TreeMap<>();
    more.forEach((name, amount) -> rest.put(name, Math.max(0, amount - less.get(name))));
    return Resources.of(rest).withoutZeros();
  }
}
