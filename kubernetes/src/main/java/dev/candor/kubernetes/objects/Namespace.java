package dev.candor.kubernetes.objects;

/** A namespace, for its labels. */
public record Namespace(Meta metadata) implements Item {}
