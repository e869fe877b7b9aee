#!/bin/bash
# The fixed fields of a node and a partition.
scontrol show node n1 | tr ' ' '\n' | grep -E '^(NodeName|CPUTot|RealMemory|AvailableFeatures|Gres)=' | sort
scontrol show part short -o | tr ' ' '\n' | grep -E '^(PartitionName|Default|MaxTime|Nodes|State|TotalCPUs|TotalNodes)=' | sort
scontrol show job 9999999
