//! Finds a barrier that a browser cannot prove all invocations to reach together.
//!
//! It follows the uniformity analysis of the WGSL specification, of which naga has only a part.
//! A value *varies* if it may differ between the invocations of a workgroup.

use std::collections::HashMap;

use naga::{
    AddressSpace, Binding, Block, BuiltIn, Expression, Function, FunctionArgument, Handle,
    ImageClass, ImageQuery, Module, SampleLevel, Span, Statement, StorageAccess, TypeInner,
};

use super::walk;
use crate::findings::Finding;

const BARRIERS: &str = "barrier memoryBarrier* GroupMemoryBarrier* DeviceMemoryBarrier* AllMemoryBarrier* \
    workgroupBarrier storageBarrier textureBarrier";
const FIX: &str = "let the branches, loops and returns on the way to it depend only on constants, \
                   uniform and `readonly` blocks, push constants and `gl_WorkGroupID`";

pub fn is_barrier(statement: &Statement) -> bool {
    matches!(statement, Statement::ControlBarrier(_) | Statement::MemoryBarrier(_))
}

pub fn is_uniform(argument: &FunctionArgument) -> bool {
    matches!(
        argument.binding,
        Some(Binding::BuiltIn(BuiltIn::WorkGroupId | BuiltIn::NumWorkGroups))
    )
}

pub fn divergent_barrier(module: &Module) -> Option<Finding> {
    let mut analysis = Analysis { module, known: HashMap::new(), found: None };
    for entry in module.entry_points.iter().filter(|it| it.stage == naga::ShaderStage::Compute) {
        let arguments = entry.function.arguments.iter().map(|it| !is_uniform(it));
        analysis.function(&entry.function, State { diverged: false, varying: arguments.collect() });
    }
    let (function, span) = analysis.found?;
    let start = |span: &Span| span.to_range().map(|range| range.start);
    let statements = walk::statements(&function.body).into_iter();
    let earlier = statements.filter(|(it, at)| is_barrier(it) && start(at) < start(&span));
    let finding = Finding::lack("a barrier that some invocations might not reach", FIX);
    Some(Finding {
        occurrence: earlier.count() as u32,
        ..finding.spelled(BARRIERS).inside(function)
    })
}

/// What is known at one point of a function.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// Whether only some invocations may be here.
    diverged: bool,
    /// For each argument, or what it points to, and then for each local variable.
    varying: Vec<bool>,
}

/// The states in which a block can be left, in each way.
#[derive(Default)]
struct Exits {
    next: Option<State>,
    breaks: Option<State>,
    continues: Option<State>,
    returns: Option<State>,
}

fn join(into: &mut Option<State>, other: Option<State>) {
    match (into.as_mut(), other) {
        (Some(state), Some(other)) => {
            state.diverged |= other.diverged;
            state.varying.iter_mut().zip(other.varying).for_each(|(ours, theirs)| *ours |= theirs);
        }
        (None, other) => *into = other,
        (_, None) => {}
    }
}

impl Exits {
    fn add(&mut self, other: Self) {
        join(&mut self.next, other.next);
        join(&mut self.breaks, other.breaks);
        join(&mut self.continues, other.continues);
        join(&mut self.returns, other.returns);
    }

    /// Invocations meet again after a statement that has no other exit than its end.
    fn reconverged(mut self, had_diverged: bool) -> Self {
        let others = [&self.breaks, &self.continues, &self.returns];
        let is_left_early = others.iter().any(|exit| exit.is_some());
        let is_left_by_some = others.into_iter().flatten().any(|state| state.diverged);
        if let Some(next) = &mut self.next {
            next.diverged = had_diverged || is_left_early && (next.diverged || is_left_by_some);
        }
        self
    }
}

struct Analysis<'m> {
    module: &'m Module,
    /// For a function and the state of a call: whether its result varies, and each argument after it.
    known: HashMap<(Handle<Function>, State), (bool, Vec<bool>)>,
    found: Option<(&'m Function, Span)>,
}

struct Frame<'m> {
    function: &'m Function,
    /// Whether each expression varies. For a pointer, that is its address.
    values: Vec<bool>,
    result: bool,
}

impl<'m> Analysis<'m> {
    fn function(&mut self, function: &'m Function, mut state: State) -> (bool, Vec<bool>) {
        let is_pointer = |index: u32| {
            let ty = &self.module.types[function.arguments[index as usize].ty];
            matches!(ty.inner, TypeInner::Pointer { .. })
        };
        let values = function.expressions.iter().map(|(_, expression)| match *expression {
            Expression::FunctionArgument(at) => !is_pointer(at) && state.varying[at as usize],
            Expression::AtomicResult { .. }
            | Expression::SubgroupBallotResult
            | Expression::SubgroupOperationResult { .. } => true,
            _ => false,
        });
        let mut frame = Frame { function, values: values.collect(), result: false };
        state.varying.extend(function.local_variables.iter().map(|_| false));
        let mut exits = self.block(&mut frame, &function.body, state);
        join(&mut exits.returns, exits.next);
        (frame.result, exits.returns.map(|state| state.varying).unwrap_or_default())
    }

    fn block(&mut self, frame: &mut Frame<'m>, block: &'m Block, state: State) -> Exits {
        let mut exits = Exits { next: Some(state), ..Exits::default() };
        for (statement, span) in block.span_iter() {
            let Some(state) = exits.next.take() else { break };
            if is_barrier(statement) && state.diverged {
                self.found.get_or_insert((frame.function, *span));
            }
            exits.add(self.statement(frame, statement, state));
        }
        exits
    }

    fn statement(&mut self, frame: &mut Frame<'m>, it: &'m Statement, mut state: State) -> Exits {
        let (had_diverged, mut exits) = (state.diverged, Exits::default());
        match it {
            Statement::Emit(range) => {
                for handle in range.clone() {
                    frame.values[handle.index()] = frame.evaluate(self.module, handle, &state);
                }
            }
            Statement::Store { pointer, value } => {
                frame.store(*pointer, frame.values[value.index()], &mut state);
            }
            Statement::Call { function, arguments, result } => {
                let varies = self.call(frame, *function, arguments, &mut state);
                result.iter().for_each(|result| frame.values[result.index()] = varies);
            }
            Statement::Block(block) => return self.block(frame, block, state),
            Statement::If { condition: choice, .. }
            | Statement::Switch { selector: choice, .. } => {
                state.diverged |= frame.values[choice.index()];
                for block in walk::blocks(it) {
                    exits.add(self.block(frame, block, state.clone()));
                }
                if matches!(it, Statement::Switch { .. }) {
                    join(&mut exits.next, exits.breaks.take());
                }
                return exits.reconverged(had_diverged);
            }
            Statement::Loop { body, continuing, break_if } => loop {
                let mut round = self.block(frame, body, state.clone());
                join(&mut round.next, round.continues);
                let mut end = round.next.and_then(|it| self.block(frame, continuing, it).next);
                if let Some((end, condition)) = end.as_mut().zip(*break_if) {
                    end.diverged |= frame.values[condition.index()];
                    join(&mut round.breaks, Some(end.clone()));
                }
                join(&mut end, Some(state.clone()));
                let Some(wider) = end.filter(|end| *end != state) else {
                    let exits = Exits { next: round.breaks, returns: round.returns, ..exits };
                    return exits.reconverged(had_diverged);
                };
                state = wider;
            },
            Statement::Break => return Exits { breaks: Some(state), ..exits },
            Statement::Continue => return Exits { continues: Some(state), ..exits },
            Statement::Return { value } => {
                frame.result |= state.diverged || value.is_some_and(|it| frame.values[it.index()]);
                return Exits { returns: Some(state), ..exits };
            }
            _ => {}
        }
        Exits { next: Some(state), ..exits }
    }

    /// Says whether the result varies.
    fn call(
        &mut self,
        frame: &Frame,
        callee: Handle<Function>,
        arguments: &[Handle<Expression>],
        state: &mut State,
    ) -> bool {
        let function = &self.module.functions[callee];
        let is_pointer = |index: usize| {
            let ty = &self.module.types[function.arguments[index].ty];
            matches!(ty.inner, TypeInner::Pointer { .. })
        };
        let pointers = Vec::from_iter((0..arguments.len()).map(is_pointer));
        let varies = |(argument, is_pointer): (&Handle<Expression>, &bool)| match is_pointer {
            true => frame.load(self.module, *argument, state),
            false => frame.values[argument.index()],
        };
        let varying = arguments.iter().zip(&pointers).map(varies).collect();
        let call = (callee, State { diverged: state.diverged, varying });
        if !self.known.contains_key(&call) {
            let outcome = self.function(function, call.1.clone());
            self.known.insert(call.clone(), outcome);
        }
        let (result, afterwards) = &self.known[&call];
        for ((argument, varies), _) in
            arguments.iter().zip(afterwards).zip(pointers).filter(|it| it.1)
        {
            frame.store(*argument, *varies, state);
        }
        *result
    }
}

impl Frame<'_> {
    /// The variable or argument that `pointer` leads into.
    fn root(&self, mut pointer: Handle<Expression>) -> Handle<Expression> {
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
            self.function.expressions[pointer]
        {
            pointer = base;
        }
        pointer
    }

    /// Its index in [`State::varying`].
    fn slot(&self, root: Handle<Expression>) -> Option<usize> {
        match self.function.expressions[root] {
            Expression::FunctionArgument(index) => Some(index as usize),
            Expression::LocalVariable(local) => Some(self.function.arguments.len() + local.index()),
            _ => None,
        }
    }

    fn store(&self, pointer: Handle<Expression>, varies: bool, state: &mut State) {
        let root = self.root(pointer);
        let Some(slot) = self.slot(root) else { return };
        let rest_varies = root != pointer && state.varying[slot];
        state.varying[slot] =
            varies || state.diverged || self.values[pointer.index()] || rest_varies;
    }

    fn load(&self, module: &Module, pointer: Handle<Expression>, state: &State) -> bool {
        let root = self.root(pointer);
        let content_varies = match self.function.expressions[root] {
            Expression::GlobalVariable(global) => {
                let global = &module.global_variables[global];
                match (global.space, &module.types[global.ty].inner) {
                    (AddressSpace::Storage { access }, _)
                    | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => {
                        access.contains(StorageAccess::STORE)
                    }
                    (space, _) => matches!(space, AddressSpace::Private | AddressSpace::WorkGroup),
                }
            }
            _ => self.slot(root).is_none_or(|slot| state.varying[slot]),
        };
        content_varies || self.values[pointer.index()]
    }

    fn evaluate(&self, module: &Module, handle: Handle<Expression>, state: &State) -> bool {
        let any = |operands: &[Option<Handle<Expression>>]| {
            operands.iter().flatten().any(|operand| self.values[operand.index()])
        };
        match self.function.expressions[handle] {
            Expression::Load { pointer } => self.load(module, pointer, state),
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.load(module, image, state)
                    || any(&[Some(coordinate), array_index, sample, level])
            }
            Expression::ImageSample { coordinate, array_index, level, depth_ref, .. } => {
                any(&[Some(coordinate), array_index, depth_ref])
                    || match level {
                        SampleLevel::Zero => false,
                        SampleLevel::Exact(level) => any(&[Some(level)]),
                        SampleLevel::Gradient { x, y } => any(&[x, y].map(Some)),
                        SampleLevel::Auto | SampleLevel::Bias(_) => true,
                    }
            }
            Expression::ImageQuery { query: ImageQuery::Size { level }, .. } => any(&[level]),
            Expression::ImageQuery { .. } | Expression::ArrayLength(_) => false,
            ref other => walk::operands(other)
                .is_none_or(|operands| operands.iter().any(|it| self.values[it.index()])),
        }
    }
}
