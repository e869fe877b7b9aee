package dev.candor.kubernetes;

import org.junit.jupiter.api.AutoClose;

/** A test whose nodes are made up, and whose kubelets are a stand-in. */
abstract class Scheduling extends WithServer {
  @AutoClose Kubelet kubelet;

  @Override
  final Plane emptyCluster() throws Exception {
    Plane shared = Plane.shared();
    shared.clear();
    shared.delete("/api/v1/nodes");
    kubelet = new Kubelet(shared);
    return shared;
  }

  void node(String name, String allocatable) {
    node(name, allocatable, "", "");
  }

  /** Returns once the server knows it. */
  void node(String name, String allocatable, String labels, String spec) {
    kubelet.register(name, allocatable, labels, spec);
    eventually(() -> mirrored(name));
  }
}
