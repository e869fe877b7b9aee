package dev.candor.kubernetes.objects;

import java.util.List;

/** A test of one label or field. */
public record Expression(String key, String operator, List<String> values) {}
