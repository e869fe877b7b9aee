package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.DeviceClaim;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodSpec;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.job.Block;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a pod's claims for devices ask of its node. */
final class DeviceNeeds {
  final List<DeviceClaim> claims = new ArrayList<>();
  final List<NodeRule> rules = new ArrayList<>();
  Resources request = Resources.NONE;
  @Nullable Block block;

  DeviceNeeds(Pod pod, View view, Devices devices) {
    for (PodSpec.Claimed claimed : pod.spec().resourceClaims()) {
      Optional<String> name = name(pod, claimed);
      if (name.isEmpty()) {
        refuse(WaitReason.DEVICES, claimed.name(), "is yet to be made from its template");
      } else if (!name.get().isEmpty()) {
        String key = pod.metadata().namespace() + "/" + name.get();
        view.deviceClaims
            .find(key)
            .ifPresentOrElse(
                claim -> add(pod, claim, view, devices),
                () -> refuse(WaitReason.DEVICES, key, "does not exist"));
      }
    }
  }

  /** An empty name says that no claim is needed. */
  private static Optional<String> name(Pod pod, PodSpec.Claimed claimed) {
    return claimed.resourceClaimName().isEmpty()
        ? pod.status().resourceClaimStatuses().stream()
            .filter(made -> made.name().equals(claimed.name()))
            .map(PodSpec.Claimed::resourceClaimName)
            .findFirst()
        : Optional.of(claimed.resourceClaimName());
  }

  private void add(Pod pod, DeviceClaim claim, View view, Devices devices) {
    if (claims.contains(claim)) {
      return;
    }
    claims.add(claim);
    String key = claim.metadata().key();
    if (claim.metadata().deletionTimestamp() != null) {
      refuse(WaitReason.DEVICES, key, "is being deleted");
    }
    DeviceClaim.Allocation allocation = claim.allocation();
    if (allocation != null) {
      if (allocation.nodeSelector() != null) {
        rules.add(Selectors.rule(allocation.nodeSelector(), false));
      }
      // Of the pods that share a claim, the first is charged for it.
      if (claim.consumers().isEmpty()
          || claim.consumers().getFirst().equals(pod.metadata().uid())) {
        request = request.plus(devices.count(claim.held().stream().map(Devices.Id::of)));
      }
    } else if (!claim.wanted().constraints().isEmpty()) {
      unsupported(key, "constraints");
    } else {
      claim.wanted().requests().forEach(each -> add(key, each.exactly(), view, devices));
    }
  }

  private void add(String key, DeviceClaim.@Nullable Exact wanted, View view, Devices devices) {
    if (wanted == null) {
      unsupported(key, "firstAvailable");
    } else if (!wanted.allocationMode().equals("ExactCount")) {
      unsupported(key, "the allocationMode " + wanted.allocationMode());
    } else if (!wanted.selectors().isEmpty()) {
      unsupported(key, "selectors");
    } else if (wanted.adminAccess() || wanted.capacity() != null) {
      unsupported(key, wanted.adminAccess() ? "adminAccess" : "a capacity");
    } else if (view.deviceClasses.find(wanted.deviceClassName()).isEmpty()) {
      refuse(
          WaitReason.DEVICES,
          key,
          "asks for the class " + wanted.deviceClassName() + ", which does not exist");
    } else if (!devices.understands(wanted.deviceClassName())) {
      refuse(
          WaitReason.UNSUPPORTED,
          key,
          "asks for the class %s, whose selectors say more than that a driver or an attribute equals a constant"
              .formatted(wanted.deviceClassName()));
    } else {
      request =
          request.plus(
              Devices.count(wanted.deviceClassName(), Math.min(wanted.count(), Integer.MAX_VALUE)));
    }
  }

  private void unsupported(String claim, String what) {
    refuse(
        WaitReason.UNSUPPORTED,
        claim,
        "has " + what + ", and Candor allocates only a count of devices of a class");
  }

  private void refuse(WaitReason reason, String claim, String cause) {
    block =
        Objects.requireNonNullElse(
            block, new Block(reason, "its resource claim " + claim + " " + cause));
  }
}
