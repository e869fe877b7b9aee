package dev.candor.scheduler.room;

import dev.candor.model.resource.Resources;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What is free on one node. It is immutable, so a plan for the future is just another value. An
 * amount is negative where the node shrank under its tasks, or more is promised than is free yet.
 */
public final class Room {
  private final long[] free;

  /** The free thousandths of each GPU. */
  private final long[] devices;

  private final int tasks;

  private Room(long[] free, long[] devices, int tasks) {
    this.free = free;
    this.devices = devices;
    this.tasks = tasks;
  }

  public static Room empty(Amounts capacity) {
    long[] free =
        new long[1 + IntStream.range(0, capacity.size()).map(capacity::slot).max().orElse(0)];
    Arrays.setAll(free, capacity::get);
    long[] devices = new long[(int) (capacity.get(Slots.GPU) / Resources.WHOLE)];
    Arrays.fill(devices, Resources.WHOLE);
    return new Room(free, devices, 0);
  }

  public long free(int slot) {
    return slot < free.length ? Math.max(0, free[slot]) : 0;
  }

  public boolean isIdle() {
    return tasks == 0;
  }

  /** How many tasks with this request fit. */
  public int copies(Amounts request) {
    if (!fits(request)) {
      return 0;
    }
    long copies = Integer.MAX_VALUE;
    for (int i = 0; i < request.size(); i++) {
      copies = Math.min(copies, copies(request.slot(i), request.value(i)));
    }
    return (int) copies;
  }

  /** Whether {@link #copies} is above 0, without its divisions. */
  public boolean fits(Amounts request) {
    for (int i = 0; i < request.size(); i++) {
      long amount = request.value(i);
      if (free(request.slot(i)) < amount
          || (request.slot(i) == Slots.GPU
              && gpuInPartsOf(Math.min(amount, Resources.WHOLE)) < amount)) {
        return false;
      }
    }
    return true;
  }

  /** All that is free on the GPUs that have at least so much free. */
  public long gpuInPartsOf(long part) {
    long sum = 0;
    for (long device : devices) {
      sum += device >= part ? device : 0;
    }
    return sum;
  }

  /** How many would fit if only this one resource counted. */
  public long copies(int slot, long amount) {
    long byTotal = free(slot) / amount;
    if (slot != Slots.GPU || byTotal == 0) {
      return byTotal;
    }
    long part = Math.min(amount, Resources.WHOLE);
    long parts = 0;
    for (long device : devices) {
      parts += Math.max(0, device) / part;
    }
    return Math.min(byTotal, parts / (amount / part));
  }

  /** How much of one resource a single task could get: of GPUs, one device's part or whole ones. */
  public long usable(int slot, long amount) {
    if (slot != Slots.GPU) {
      return free(slot);
    }
    if (amount >= Resources.WHOLE) {
      return gpuInPartsOf(Resources.WHOLE);
    }
    long most = 0;
    for (long device : devices) {
      most = Math.max(most, device);
    }
    return most;
  }

  /** The GPUs for a request that fits. A fraction goes to the fullest device that can take it. */
  public List<Integer> pickDevices(Amounts request) {
    long gpu = request.get(Slots.GPU);
    if (gpu == 0) {
      return List.of();
    }
    if (gpu < Resources.WHOLE) {
      return List.of(fullestFor(gpu));
    }
    return IntStream.range(0, devices.length)
        .filter(device -> devices[device] >= Resources.WHOLE)
        .limit(gpu / Resources.WHOLE)
        .boxed()
        .toList();
  }

  private int fullestFor(long part) {
    int fullest = -1;
    for (int device = 0; device < devices.length; device++) {
      if (devices[device] >= part && (fullest < 0 || devices[device] < devices[fullest])) {
        fullest = device;
      }
    }
    return fullest;
  }

  /** The room after a request that fits has taken the devices that {@link #pickDevices} names. */
  public Room after(Amounts request) {
    long gpu = request.get(Slots.GPU);
    long part = Math.min(gpu, Resources.WHOLE);
    Room after = new Room(with(request, List.of(), 1).free, devices.clone(), tasks + 1);
    for (long left = gpu; left > 0; left -= part) {
      after.devices[after.fullestFor(part)] -= part;
    }
    return after;
  }

  /** Whether the amounts fit on exactly these devices. */
  public boolean fits(Amounts amounts, List<Integer> used) {
    long part = Math.min(amounts.get(Slots.GPU), Resources.WHOLE);
    return fits(amounts)
        && used.stream().allMatch(device -> device < devices.length && devices[device] >= part);
  }

  /** The room after a task comes (+1) or goes (-1). */
  public Room with(Amounts amounts, List<Integer> used, int sign) {
    long[] left = free.clone();
    for (int i = 0; i < amounts.size(); i++) {
      if (amounts.slot(i) < left.length) {
        left[amounts.slot(i)] -= sign * amounts.value(i);
      }
    }
    long[] devicesLeft = used.isEmpty() ? devices : devices.clone();
    for (int i = 0; i < used.size(); i++) {
      int device = used.get(i);
      if (device < devicesLeft.length) {
        devicesLeft[device] -= sign * Math.min(amounts.get(Slots.GPU), Resources.WHOLE);
      }
    }
    return new Room(left, devicesLeft, tasks + sign);
  }

  /** What is free both here and in another state of the same node. */
  public Room intersect(Room other) {
    long[] both = free.clone();
    Arrays.setAll(both, slot -> Math.min(free[slot], other.free[slot]));
    long[] bothDevices = devices.clone();
    Arrays.setAll(bothDevices, device -> Math.min(devices[device], other.devices[device]));
    return new Room(both, bothDevices, Math.max(tasks, other.tasks));
  }

  public void addTo(Tally tally, int times) {
    for (int slot = 0; slot < free.length; slot++) {
      tally.add(slot, free(slot) * times);
    }
  }

  /** The free parts of the whole, averaged over its slots: from 0 to 1. */
  public double size(Tally whole) {
    double sum = 0;
    for (int slot = 0; slot < free.length; slot++) {
      sum += whole.get(slot) == 0 ? 0 : (double) free(slot) / whole.get(slot);
    }
    return sum / Math.max(1, whole.width());
  }
}
