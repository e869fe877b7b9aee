package dev.candor.kubernetes.objects;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The last two are there to be noticed, and not understood. */
public record PodSpec(
    String schedulerName,
    String nodeName,
    String restartPolicy,
    int priority,
    String preemptionPolicy,
    @Nullable Long activeDeadlineSeconds,
    @Nullable Long terminationGracePeriodSeconds,
    List<Container> containers,
    List<Container> initContainers,
    @Nullable Asked resources,
    Map<String, String> overhead,
    Map<String, String> nodeSelector,
    List<Tolerated> tolerations,
    @Nullable Affinity affinity,
    List<Spread> topologySpreadConstraints,
    List<Named> schedulingGates,
    List<Volume> volumes,
    List<Claimed> resourceClaims,
    boolean shareProcessNamespace,
    @Nullable Object workloadRef,
    @Nullable Object schedulingGroup)
    implements Placing {
  /** Something of which only the name matters. */
  public record Named(String name) {}

  /**
   * One claim for devices. Where it is made from a template, only the pod's status has its name.
   */
  public record Claimed(String name, String resourceClaimName) {}

  /** The API server has filled in the requests that only a limit gave. */
  public record Asked(Map<String, String> requests) {}

  /** A host port of 0 is none. */
  public record Port(int hostPort, String hostIP, String protocol) {}

  /** A container of any kind. */
  public record Container(
      String name,
      String restartPolicy,
      @Nullable Asked resources,
      List<Port> ports,
      String terminationMessagePolicy) {
    /** Of an init container: whether it goes on beside the others. */
    public boolean isSidecar() {
      return restartPolicy.equals("Always");
    }
  }

  /** The claim that a volume mounts. */
  public record ClaimName(String claimName) {}

  /**
   * {@code disk} is set for the older kinds of disk that are named in the pod itself, and may
   * exclude each other.
   */
  public record Volume(
      String name,
      @Nullable ClaimName persistentVolumeClaim,
      @Nullable Object ephemeral,
      @JsonAlias({
            "gcePersistentDisk",
            "awsElasticBlockStore",
            "azureDisk",
            "cinder",
            "iscsi",
            "rbd",
            "vsphereVolume",
            "portworxVolume"
          })
          @Nullable Object disk) {}
}
