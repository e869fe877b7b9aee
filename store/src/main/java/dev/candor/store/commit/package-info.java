/** The load of live state, and the commits that follow it. */
@NullMarked
package dev.candor.store.commit;

import org.jspecify.annotations.NullMarked;
