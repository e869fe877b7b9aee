package dev.candor.faults;

import dev.candor.agent.disk.DataFolder;
import java.net.URI;
import java.util.SequencedMap;

/**
 * What all the parts of one run share.
 *
 * @param agentFolder only ever read, for an identity and the cluster's id
 */
record Stage(
    World world,
    Network network,
    VirtualDatabase database,
    Audit audit,
    Traps traps,
    SequencedMap<URI, VirtualServer> servers,
    DataFolder agentFolder,
    Defect defect) {}
