package dev.candor.kubernetes.objects;

import dev.candor.model.node.Taint;
import java.util.List;
import java.util.Map;

/** A node. */
public record KubeNode(Meta metadata, Spec spec, Status status) implements Item {
  /** What operators have said of it. */
  public record Spec(boolean unschedulable, List<Taint> taints) {}

  /** What its kubelet has. */
  public record Status(
      Map<String, String> allocatable, List<Condition> conditions, List<Address> addresses) {}

  /** One of its addresses. */
  public record Address(String type, String address) {}
}
