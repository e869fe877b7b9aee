/** The members of a federation. */
@NullMarked
package dev.candor.web.clusters;

import org.jspecify.annotations.NullMarked;
