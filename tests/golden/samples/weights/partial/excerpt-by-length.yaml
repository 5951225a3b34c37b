about: A long excerpt is enough, however long its template is. Only the first message passes.
shared: false
records:
- {id: schedule, message: 'the firing schedule asks for a higher peak than this kiln can reach with
    its present elements, so lower the final cone, or replace the worn coils before loading another
    batch of stoneware and porcelain pieces from the drying racks near the window, and remember that
    every apprentice must sign the studio ledger whenever somebody changes burners, dampers, relays,
    thermocouples, shelves, posts, stilts, bricks, mortar, hinges, latches, gaskets, fuses, switches,
    timers, alarms, gloves, goggles, aprons, brushes, sponges, buckets, sieves, scales, funnels, labels,
    pencils or notebooks'}
