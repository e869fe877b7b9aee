package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ResourceClaim. */
public record DeviceClaim(Meta metadata, Spec spec, @Nullable Status status) implements Item {
  /** What it asks for. */
  public record Spec(@Nullable Wanted devices) {}

  /** {@code config} is for the driver, and only handed on. */
  public record Wanted(
      List<Request> requests, List<Object> constraints, List<Map<String, Object>> config) {}

  /** It has no {@code exactly} if it lists alternatives. */
  public record Request(String name, @Nullable Exact exactly) {}

  /** So many devices of a class, and whatever more is said of them. */
  public record Exact(
      String deviceClassName,
      String allocationMode,
      long count,
      List<Object> selectors,
      boolean adminAccess,
      @Nullable Object capacity) {}

  /** What it has been given, and for whom. */
  public record Status(@Nullable Allocation allocation, List<Consumer> reservedFor) {}

  /** With no selector, every node reaches its devices. */
  public record Allocation(@Nullable Given devices, @Nullable NodeSelector nodeSelector) {}

  /** The devices. */
  public record Given(List<Result> results) {}

  /** With {@code adminAccess} it does not keep the device from others. */
  public record Result(String driver, String pool, String device, boolean adminAccess) {}

  /** A pod that may use it. */
  public record Consumer(String uid) {}

  public Wanted wanted() {
    return spec.devices() == null ? new Wanted(List.of(), List.of(), List.of()) : spec.devices();
  }

  public @Nullable Allocation allocation() {
    return status == null ? null : status.allocation();
  }

  /** The devices that no other claim can have. */
  public List<Result> held() {
    Allocation allocation = allocation();
    Given given = allocation == null ? null : allocation.devices();
    return given == null
        ? List.of()
        : given.results().stream().filter(result -> !result.adminAccess()).toList();
  }

  /** By uid, the first comer first. */
  public List<String> consumers() {
    return status == null ? List.of() : status.reservedFor().stream().map(Consumer::uid).toList();
  }

  public String path() {
    return "/apis/resource.k8s.io/v1/namespaces/"
        + metadata.namespace()
        + "/resourceclaims/"
        + metadata.name();
  }
}
