/** Policies, and the choice of a cluster. */
@NullMarked
package dev.candor.federation.routing;

import org.jspecify.annotations.NullMarked;
