package dev.candor.scheduler.nodes;

import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Slots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The typical requests, as a measure of rooms: how much of a room's free GPUs they could use.
 *
 * <p>The first part of the measure is that of fragmentation gradient descent (Weng et al., USENIX
 * ATC 2023): all the devices that can take one more task of a kind count, if one such task fits at
 * all. That sees nothing wrong until the last cores go. So the second part counts only as many of
 * them as the other free resources could feed.
 */
final class GpuFragmentation {
  /** The weight of the second part. Anything from 0.2 to 0.5 packs about as well. */
  private static final double FEEDING = 0.25;

  /** Those that ask for as much GPU, and so reach the same devices. */
  private record Size(long gpu, List<Kind> kinds) {}

  private static final class Kind {
    private final double part;

    // Of each resource but the GPU.
    private final int[] slots;
    private final long[] amounts;
    private final double[] gpuPerUnit;

    Kind(Amounts request, double part) {
      int[] entries =
          IntStream.range(0, request.size()).filter(at -> request.slot(at) != Slots.GPU).toArray();
      this.part = part;
      this.slots = Arrays.stream(entries).map(request::slot).toArray();
      this.amounts = Arrays.stream(entries).mapToLong(request::value).toArray();
      this.gpuPerUnit =
          Arrays.stream(amounts)
              .mapToDouble(amount -> (double) request.get(Slots.GPU) / amount)
              .toArray();
    }

    double usable(Room room, long reached) {
      double fed = (double) reached;
      for (int i = 0; i < slots.length; i++) {
        long free = room.free(slots[i]);
        if (free < amounts[i]) {
          return 0;
        }
        double feeds = free * gpuPerUnit[i];
        fed = feeds < fed ? feeds : fed;
      }
      return part * ((1 - FEEDING) * reached + FEEDING * fed);
    }
  }

  /** Smallest first. */
  private final Size[] sizes;

  GpuFragmentation(Map<Resources, Double> typical, Slots slots) {
    Map<Long, List<Kind>> byGpu = new TreeMap<>();
    typical.forEach(
        (request, part) ->
            byGpu
                .computeIfAbsent(request.get(Resources.GPU), _ -> new ArrayList<>())
                .add(new Kind(slots.asked(request), part)));
    sizes =
        byGpu.entrySet().stream()
            .map(size -> new Size(size.getKey(), size.getValue()))
            .toArray(Size[]::new);
  }

  /** In thousandths of a GPU, averaged over the typical requests. */
  double usable(Room room) {
    double usable = 0;
    for (Size size : sizes) {
      long reached = room.gpuInPartsOf(Math.min(size.gpu(), Resources.WHOLE));
      if (reached < size.gpu()) {
        break;
      }
      for (Kind kind : size.kinds()) {
        usable += kind.usable(room, reached);
      }
    }
    return usable;
  }
}
