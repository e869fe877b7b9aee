/** A router's calls to clusters, and their answers under the federation's ids. */
@NullMarked
package dev.candor.federation.calls;

import org.jspecify.annotations.NullMarked;
