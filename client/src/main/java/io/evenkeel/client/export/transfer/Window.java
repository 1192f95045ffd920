package io.evenkeel.client.export.transfer;

import io.evenkeel.common.lease.RangeBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The shipments that the job has been fed and that still lack bytes. One thread uses it. */
final class Window {
  /** In files or blocks: enough for the balancer to see far ahead. */
  private static final int MOST_WEIGHT = 8192;

  private final Packer packer;
  private final Intake intake;
  private final long largestLease;
  private final NavigableMap<Long, Shipment> open = new TreeMap<>();
  private long nextId;
  private long fedBytes;
  private int weight;

  Window(Backlog backlog, Intake intake, long largestLease) {
    this.packer = new Packer(backlog, largestLease, intake.ordered());
    this.intake = intake;
    this.largestLease = largestLease;
  }

  /** Parcels for as many waiting files as there is room for. */
  List<RangeBatch> advance() {
    List<RangeBatch> parcels = new ArrayList<>();
    while (weight < MOST_WEIGHT && intake.hasRoom(fedBytes)) {
      Optional<Shipment> next = packer.next(open.isEmpty());
      if (next.isEmpty()) {
        break;
      }
      fedBytes += next.get().length();
      admit(next.get(), parcels);
    }
    return parcels;
  }

  /** Parcels for all that is still lacking, for a master that knows none of it. */
  List<RangeBatch> again() {
    List<Shipment> shipments = List.copyOf(open.values());
    open.clear();
    weight = 0;
    List<RangeBatch> parcels = new ArrayList<>();
    shipments.forEach(shipment -> admit(shipment, parcels));
    return parcels;
  }

  Optional<Shipment> shipment(long parcel) {
    return Optional.ofNullable(open.get(parcel));
  }

  /** Lets go of a shipment if it lacks nothing. */
  void review(long parcel) {
    Shipment shipment = open.get(parcel);
    if (shipment != null && shipment.isDone()) {
      open.remove(parcel);
      weight -= shipment.weight();
    }
  }

  private void admit(Shipment shipment, List<RangeBatch> parcels) {
    if (!shipment.isDone()) {
      open.put(nextId, shipment);
      weight += shipment.weight();
      parcels.add(shipment.parcel(nextId++, largestLease));
    }
  }
}
