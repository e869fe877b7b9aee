package dev.candor.kubernetes.objects;

/** An object that the API server lists. */
public sealed interface Item
    permits Pod,
        KubeNode,
        Namespace,
        Volume,
        VolumeClaim,
        StorageNode,
        Budget,
        PodGroup,
        StorageClass,
        DeviceClass,
        DeviceSlice,
        DeviceClaim {
  Meta metadata();
}
