/** Which of a cluster's servers decides, and what the others do meanwhile. */
@NullMarked
package dev.candor.server.lead;

import org.jspecify.annotations.NullMarked;
