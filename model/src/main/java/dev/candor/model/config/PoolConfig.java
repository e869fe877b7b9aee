package dev.candor.model.config;

import java.util.List;
import java.util.SortedMap;

/**
 * The nodes of the parent pool that have these labels. A node joins the first sibling it matches.
 */
public record PoolConfig(String name, SortedMap<String, String> match, List<PoolConfig> pools) {}
