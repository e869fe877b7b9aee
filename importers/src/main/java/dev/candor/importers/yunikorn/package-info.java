/** YuniKorn's queues, bare or inside a ConfigMap or Helm values. */
@NullMarked
package dev.candor.importers.yunikorn;

import org.jspecify.annotations.NullMarked;
