/** The map of the cluster, and a node's page. */
@NullMarked
package dev.candor.web.nodes;

import org.jspecify.annotations.NullMarked;
