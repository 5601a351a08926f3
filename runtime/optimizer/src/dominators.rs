//! Lengauer and Tarjan's algorithm, which is near linear on any graph.

use crate::ir::{BlockId, ENTRY};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

/// Each block's immediate dominator. `preorder` lists the blocks as a depth-first search met them,
/// each with the block that it came from.
pub fn dominators(
    preorder: &[(BlockId, BlockId)],
    predecessors: &IndexVec<BlockId, SmallVec<[BlockId; 2]>>,
) -> IndexVec<BlockId, BlockId> {
    let mut number = index_vec![0; predecessors.len()];
    preorder.iter().enumerate().for_each(|(position, &(block, _))| number[block] = position);
    let vertex = |(position, &(_, parent)): (usize, &(BlockId, BlockId))| Vertex {
        ancestor: number[parent],
        semidominator: position,
        least: position,
        dominator: 0,
        bucket: SmallVec::new(),
    };
    let mut forest =
        Forest { vertices: preorder.iter().enumerate().map(vertex).collect(), path: Vec::new() };

    for (at, &(block, parent)) in preorder.iter().enumerate().skip(1).rev() {
        let mut semidominator = at;
        for &from in &predecessors[block] {
            let least = forest.least_above(number[from], at + 1);
            semidominator = semidominator.min(forest.vertices[least].semidominator);
        }
        forest.vertices[at].semidominator = semidominator;
        forest.vertices[semidominator].bucket.push(at);
        let parent = number[parent];
        for waiting in std::mem::take(&mut forest.vertices[parent].bucket) {
            let least = forest.least_above(waiting, at);
            let is_lower = forest.vertices[least].semidominator < parent;
            forest.vertices[waiting].dominator = if is_lower { least } else { parent };
        }
    }
    let mut dominators = index_vec![ENTRY; predecessors.len()];
    for (&(block, _), vertex) in preorder.iter().zip(&forest.vertices).skip(1) {
        let found = preorder[vertex.dominator].0;
        let is_final = vertex.dominator == vertex.semidominator;
        dominators[block] = if is_final { found } else { dominators[found] };
    }
    dominators
}

/// All of its fields are positions in the preorder.
struct Vertex {
    ancestor: usize,
    semidominator: usize,
    /// The vertex with the least semidominator from here up to just below `ancestor`.
    least: usize,
    dominator: usize,
    /// The vertices whose semidominator this is.
    bucket: SmallVec<[usize; 2]>,
}

struct Forest {
    vertices: Vec<Vertex>,
    path: Vec<usize>,
}

impl Forest {
    /// Of `start` and its ancestors from position `linked` on, the one with the least semidominator.
    fn least_above(&mut self, start: usize, linked: usize) -> usize {
        let Forest { vertices, path } = self;
        let mut top = start;
        while vertices[top].ancestor >= linked {
            path.push(top);
            top = vertices[top].ancestor;
        }
        while let Some(below) = path.pop() {
            let (above, own) = (vertices[top].least, vertices[below].least);
            if vertices[above].semidominator < vertices[own].semidominator {
                vertices[below].least = above;
            }
            vertices[below].ancestor = vertices[top].ancestor;
            top = below;
        }
        vertices[start].least
    }
}
